package dev.limiter.internal.http;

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
                post("/").form("pad=" + "x".repeat(ServerRequest.MAX_FORM_BYTES) + "&user=alice"),
                post("/")
                    .with("Content-Type", "application/x-www-form-urlencoded; charset=nope")
                    .form("user=alice")))
        .containsExactly(400, 413, 415);
  }

  private static FakeRequest form(String parameters, String body) {
    return post("/")
        .with("Content-Type", "application/x-www-form-urlencoded; " + parameters)
        .form(body);
  }

  @Test
  void noCharsetGivesAnAccountASecondQuota() {
    start("limit=1/min", "key=form:u");
    assertThat(statuses(post("/").form("u=al"), post("/").form("u=%C3%A9"))).containsOnly(200);
    assertThat(
            statuses(
                form("charset=UTF-16BE", "u=al&%00u=%00x"),
                form("x=\"; charset=UTF-8 \"; charset=UTF-16BE", "u=x&%00u=%00a%00l"),
                form("charset=UTF-16BE", "%00u=%00a%00l"),
                form("charset=windows-1251", "u=%C3%A9"),
                form("charset=ISO-8859-1", "u=%E9")))
        .containsExactly(400, 415, 429, 429, 429);
    assertThat(statuses(post("/").form("u=%E8%E2%E0%ED"), post("/").form("u=%EE%EB%E5%E3")))
        .containsOnly(200);
  }

  @Test
  void theQueryIsNoKeyBesideABodyThatIsNoForm() {
    start("limit=1/min", "key=form:u");
    assertThat(
            admitted(
                3, () -> post("/?u=" + UUID.randomUUID()).with("Content-Type", "application/json")))
        .isEqualTo(1);
  }

  @Test
  void aVeryLongValueIsNotFolded() {
    String name = "Σ".repeat(32_000);
    assertThat(FormFields.fold(" " + name)).isEqualTo(name);
    assertThat(FormFields.fold(" ".repeat(999) + "Σ")).isEqualTo("σ");
  }

  @Test
  void aPathThatGivesItsVariableTwoValuesIsRefused() {
    start("limit=5/min", "path=/t/{id}/*", "key=path:id");
    assertThat(statuses(get("/t/a/../decoy/x"), get("/t/a/x/../y"), get("/t/a%2Fb")))
        .containsExactly(400, 200, 200);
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
