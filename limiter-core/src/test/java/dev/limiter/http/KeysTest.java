package dev.limiter.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.testing.FakeRequest;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeysTest extends HttpFixture {
  @Test
  void aMissingOrEmptyKeyIsCountedByAddressInItsOwnSpace() {
    start("limit=3/min", "key=Header: X-Api-Key", "anonymous=2/min");
    assertThat(statuses(get("/"), withKey(""), withKey(" "))).containsExactly(200, 200, 429);
    assertThat(send(get("/").from("192.0.2.2")).status()).isEqualTo(200);
    assertThat(admitted(9, () -> withKey("192.0.2.1"))).isEqualTo(3);
  }

  @Test
  void eachSourceTellsClientsApart() {
    Map<String, Function<String, FakeRequest>> sources =
        Map.of(
            "principal", name -> get("/t/x").as(name),
            "query:k", name -> get("/t/x?a=1&%6b=" + name + "&k=" + UUID.randomUUID()),
            "path:id", name -> get("/t/" + name),
            "form:user", name -> post("/t/x").form("user=" + name),
            "attribute:user",
                name -> {
                  FakeRequest request = get("/t/x");
                  request.setAttribute("user", List.of(name));
                  return request;
                });
    sources.forEach(
        (key, request) -> {
          start("limit=1/min", "path=/t/{id}", "key=" + key);
          assertThat(
                  statuses(
                      request.apply("a"), request.apply("b"), request.apply("a").from("192.0.2.9")))
              .as(key)
              .containsExactly(200, 200, 429);
        });
  }

  @Test
  void partsOfAKeyDoNotRunTogether() {
    start("limit=1/min", "key=header:A + header:B");
    assertThat(
            statuses(
                get("/").with("A", "a+b").with("B", "c"),
                get("/").with("A", "a").with("B", "b+c"),
                get("/").with("A", "a\\").with("B", "b+c"),
                get("/").with("A", "a").with("B", "b+c")))
        .containsExactly(200, 200, 200, 429);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "user=+alice",
        "user=ALICE%09",
        "%75ser=%61lice",
        "user=%EF%BD%81lice",
        "user=alice&user=bob"
      })
  void spellingsOfOneAccountShareAQuota(String body) {
    start("limit=1/min", "key=form:user");
    assertThat(
            statuses(
                post("/").form("user=Alice"),
                post("/").form(body),
                post("/?user=alice").form("x=1")))
        .containsExactly(200, 429, 429);
  }

  @Test
  void aFormThatHidesItsKeyIsRefused() {
    start("limit=5/min", "key=form:user");
    assertThat(
            statuses(
                post("/?user=decoy").form("user=alice"),
                post("/").form("pad=" + "x".repeat(RequestView.MAX_FORM_BYTES) + "&user=alice"),
                post("/")
                    .with("Content-Type", "application/x-www-form-urlencoded; charset=nope")
                    .form("user=alice")))
        .containsExactly(400, 413, 415);
  }

  @Test
  void aKeyFunctionThatFailsMakesTheRequestAnonymous() {
    start(
        builder("limit=3/min", "anonymous=1/min")
            .keyFunction("default", request -> request.header("T").substring(1)));
    assertThat(admitted(9, () -> get("/").with("T", "xa"))).isEqualTo(3);
    assertThat(admitted(9, () -> get("/"))).isEqualTo(1);
    assertThat(log.linesWith("key function failed")).hasSize(1);
  }

  @Test
  void withoutAnAddressARuleThatNeedsOneFailsClearly() {
    start("limit=5/min");
    Answer answer = send(get("/").from(null));
    assertThat(answer.status()).isEqualTo(503);
    assertThat(answer.body()).contains("client's address");
    assertThat(log.linesWith("SEVERE Rule \"default\"")).hasSize(1);
  }
}
