package dev.limiter.internal.http;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.Limit;
import dev.limiter.http.RuleStats;
import dev.limiter.internal.memory.MemoryStore;
import dev.limiter.testing.FakeRequest;
import dev.limiter.testing.Garbage;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RulesTest extends HttpFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "/login",
        "/login/",
        "//login",
        "/%6cogin",
        "/login;x=1",
        "/;a/login",
        "/a/../login",
        "/./login",
        "/a/%2e%2E/login",
        "/a/..;/login",
        "/a%2F..%2Flogin",
        "/../login",
        "/a\\..\\login",
        "/login?x=1"
      })
  void everySpellingOfAPathSpendsItsQuota(String spelling) {
    start("limit=1/min", "path=/login");
    assertThat(statuses(get(spelling), get("/login"))).containsExactly(200, 429);
  }

  @ParameterizedTest
  @CsvSource({
    "/login, /login2, false",
    "/login, /login/x, false",
    "/login, /Login, false",
    "/, /, true",
    "/, /a, false",
    "/api/*, /api, true",
    "/api/*, /api/a/b, true",
    "/api/**, /api/a, true",
    "/api/*, /apix, false",
    "/*, /, true",
    "*.pdf, /a/b.pdf, true",
    "*.pdf, /a.pdf/, true",
    "*.pdf, /a.pdf/b, false",
    "*.tar.gz, /a.tar.gz, true",
    "/t/{id}/*, /t/1/x, true",
    "/t/{id}/*, /t, false",
    "/t/*/x, /t/1/x, true",
    "/t/{id}, /t/1/x, false",
    "/t/{id}, /t/.., true",
    "/t/{id}, /t/a%2Fb, true",
    "/a%20b, /a%20b, true",
    "/é, /%C3%A9, true",
    "none, /, false"
  })
  void patternsMatch(String pattern, String path, boolean matches) {
    start("limit=1/min", "path=" + pattern);
    assertThat(send(get(path)).quota() != null).isEqualTo(matches);
  }

  @Test
  void anExclusionHoldsOnlyIfEveryReadingOfThePathIsExcluded() {
    start("limit=9/min", "exclude=/health, *.css");
    assertThat(Stream.of("/health", "/health/", "/a.css"))
        .allMatch(path -> send(get(path)).quota() == null);
    assertThat(Stream.of("/health2", "/api/../health", "/api;.css", "/health/../api"))
        .allMatch(path -> send(get(path)).quota() != null);
  }

  @Test
  void everySpellingOfAMethodSpendsItsQuota() {
    start("limit=9/min", "method=get, Delete");
    assertThat(
            List.of(
                new FakeRequest("HEAD", "/"),
                new FakeRequest("delete", "/"),
                post("/").with("X-HTTP-Method-Override", "DELETE"),
                post("/?_method=delete")))
        .allMatch(request -> send(request).quota() != null);
    assertThat(send(post("/")).quota()).isNull();
  }

  @Test
  void rulesAreChargedAllOrNone() {
    start(
        "rule.group.limit=10/min",
        "rule.group.key=global",
        "rule.route.limit=3/min",
        "rule.route.path=/a");
    assertThat(admitted(5, () -> get("/a"))).isEqualTo(3);
    assertThat(send(get("/a")).quota())
        .isEqualTo("\"group\";r=7;t=60;a=7;w=60, \"route\";r=0;t=60;a=0;w=60");
  }

  @Test
  void aRuleCanSpendAnothersQuotaWhichIsThenChargedOnceAtTheHigherCost() {
    start(
        "rule.api.limit=100/min",
        "rule.search.path=/search",
        "rule.search.quota=API",
        "rule.search.cost=10");
    assertThat(send(get("/search")).quota()).startsWith("\"api\";r=90;");
    assertThat(send(get("/other")).quota()).startsWith("\"api\";r=89;");
  }

  @Test
  void aRuleIsChargedOnceARequestWhoeverAsks() {
    start("rule.api.limit=100/min");
    FakeRequest request = get("/");
    send(request);
    assertThat(send(request).quota()).startsWith("\"api\";r=99;");
    Endpoint endpoint = engine.spend("api", 10).and(engine.declare("own", "5/min", "ip", 1));
    assertThat(Answer.of(engine.check(request, endpoint)).quota())
        .isEqualTo("\"api\";r=90;t=60;a=90;w=60, \"own\";r=4;t=60;a=4;w=60");
    assertThat(limiter.stats().get("api").admitted()).isEqualTo(1);
  }

  @Test
  void twoLimitersOnOneStoreChargeTheSameRuleOnce() {
    MemoryStore shared = new MemoryStore(clock, clock);
    FakeRequest request = get("/");
    Engine.of(start(builder("limit=5/min").store(shared))).check(request, Endpoint.NONE);
    start(builder("limit=5/min").store(shared));
    assertThat(send(request).quota()).startsWith("\"default\";r=4;");
  }

  @Test
  void aLaterRefusalRefundsWhatAnEarlierCheckTook() {
    start("rule.api.limit=10/min");
    Endpoint endpoint = engine.declare("own", "1/min", "ip", 1);
    Answer last = null;
    for (int i = 0; i < 3; i++) {
      FakeRequest request = get("/");
      send(request);
      last = Answer.of(engine.check(request, endpoint));
    }
    assertThat(last.quota()).startsWith("\"api\";r=9;");
    assertThat(send(get("/")).quota()).startsWith("\"api\";r=8;");
  }

  private static FakeRequest preflight() {
    return new FakeRequest("OPTIONS", "/")
        .with("Origin", "https://a.example")
        .with("Access-Control-Request-Method", "GET");
  }

  @Test
  void preflightsHaveAQuotaOfTheirOwn() {
    start("limit=3/min");
    assertThat(admitted(9, RulesTest::preflight)).isEqualTo(3);
    assertThat(admitted(9, () -> get("/"))).isEqualTo(3);
    assertThat(send(new FakeRequest("OPTIONS", "/")).status()).isEqualTo(429);
  }

  @Test
  void onlyTheNamedStatusesCount() {
    start("limit=2/min", "count-statuses=401, 5xx");
    for (int status : new int[] {200, 302, 401, 200, 403, 503}) {
      Verdict verdict = send(get("/")).verdict();
      assertThat(verdict.awaitsStatus()).isTrue();
      verdict.complete(status);
      verdict.complete(status);
    }
    assertThat(send(get("/")).status()).isEqualTo(429);
  }

  @Test
  void aDryRunReportsButNeverRefusesOrShows() {
    start("rule.real.limit=4/min", "rule.trial.limit=1/min", "rule.trial.dry-run=true");
    assertThat(send(get("/")).quota()).doesNotContain("trial");
    assertThat(admitted(9, () -> get("/"))).isEqualTo(3);
    assertThat(limiter.stats().get("trial")).isEqualTo(new RuleStats(1, 0, 3, 0, 1, 0, 0, 0, 0));
    start("limit=1/min", "key=form:user", "dry-run=yes");
    assertThat(send(post("/").form("x".repeat(70_000))).status()).isEqualTo(200);
  }

  @Test
  void plansComeFromSettingsAndUsageSurvivesAChange() {
    start(
        "limit=2/min",
        "key=header:X-Api-Key",
        "plan-from=header:Plan",
        "plan.pro=5/min",
        "plan.staff=Unlimited");
    assertThat(admitted(9, () -> withKey("a").with("Plan", "unknown"))).isEqualTo(2);
    assertThat(admitted(9, () -> withKey("a").with("Plan", "PRO"))).isEqualTo(3);
    assertThat(admitted(9, () -> withKey("a").with("Plan", "staff"))).isEqualTo(9);
    assertThat(admitted(9, () -> get("/").with("Plan", "staff")))
        .as("no key, no plan")
        .isEqualTo(2);
  }

  @Test
  void theMostGenerousRoleWins() {
    start("limit=1/min", "key=principal", "plan-from=role", "plan.basic=2/min", "plan.pro=4/min");
    assertThat(admitted(9, () -> get("/").as("alice", "basic", "PRO"))).isEqualTo(4);
    assertThat(admitted(9, () -> get("/").as("bob"))).isEqualTo(1);
  }

  @Test
  void plansComeFromAFunctionThatMayFail() {
    Map<String, List<Limit>> plans =
        Map.of("pro", Limit.parseAll("4/min, 9/h"), "staff", List.of());
    start(
        builder("limit=2/min", "key=header:X-Api-Key")
            .planFunction(
                "default",
                key -> key.equals("boom") ? requireNonNull(plans.get(key)) : plans.get(key)));
    assertThat(
            Stream.of("pro", "staff", "other", "boom").map(key -> admitted(9, () -> withKey(key))))
        .containsExactly(4L, 9L, 2L, 2L);
    start(
        builder("limit=2/min", "key=header:X-Api-Key")
            .planFunction("default", key -> Limit.parseAll("6/min")));
    send(withKey("pro"));
    assertThat(admitted(9, RulesTest::preflight))
        .as("preflights keep up with the plan")
        .isEqualTo(6);
  }

  @Test
  void requestsWaitForTheRulesThatAllowIt() {
    start("rule.a.limit=1/s", "rule.a.wait=2s", "rule.b.limit=3/min", "rule.b.key=global");
    List<CompletableFuture<Verdict>> verdicts =
        IntStream.range(0, 4).mapToObj(i -> engine.checkAsync(get("/"), Endpoint.NONE)).toList();
    assertThat(verdicts).extracting(Future::isDone).containsExactly(true, false, false, true);
    clock.advanceSeconds(2);
    assertThat(verdicts)
        .extracting(v -> v.join().allowed())
        .containsExactly(true, true, true, false);
    assertThat(limiter.stats().get("a").waited()).isEqualTo(2);
    assertThat(send(get("/")).headers()).as("b does not wait").containsEntry("Retry-After", "58");
  }

  @Test
  void aRefundByStatusWakesAWaiter() {
    start("limit=1/min", "wait=1h", "count-statuses=401");
    Verdict first = send(get("/")).verdict();
    CompletableFuture<Verdict> second = engine.checkAsync(get("/"), Endpoint.NONE);
    first.complete(200);
    assertThat(second.getNow(null).allowed()).isTrue();
  }

  @Test
  void closingRefusesThoseWhoWait() {
    start("limit=1/s", "wait=1min");
    send(get("/"));
    CompletableFuture<Verdict> waiting = engine.checkAsync(get("/"), Endpoint.NONE);
    limiter.close();
    assertThat(waiting.getNow(null).status()).isEqualTo(429);
  }

  @Test
  void aDisabledLimiterCountsNothing() {
    start("limit=1/min", "enabled=False");
    assertThat(admitted(3, () -> get("/"))).isEqualTo(3);
    assertThat(send(get("/")).headers()).isEmpty();
  }

  @Test
  void randomRequestsNeverThrow() {
    start(
        "trusted-proxies=192.0.2.1",
        "forwarded-header=Forwarded",
        "exclude=*.css",
        "limit=1/min",
        "method=POST",
        "rule.t.limit=1/min",
        "rule.t.path=/a/{id}/*, /{id}",
        "rule.t.key=path:id + query:a + form:a + ip");
    Garbage garbage =
        new Garbage(
            2,
            "/",
            "/a",
            "..",
            ".",
            "%",
            "%2F",
            "%2e",
            "%00",
            ";",
            "\\",
            "?",
            "a=",
            "&",
            "+",
            "for=",
            "\"",
            ",",
            "[::1]",
            "1.2.3.4",
            ";charset=");
    Set<Integer> seen = new TreeSet<>();
    for (int i = 0; i < 30_000; i++) {
      FakeRequest request =
          post(garbage.next())
              .with("Content-Type", "application/x-www-form-urlencoded" + garbage.next())
              .form(garbage.next())
              .with("Forwarded", garbage.next());
      seen.add(send(request).status());
    }
    assertThat(seen).contains(200, 429).isSubsetOf(200, 400, 413, 415, 429);
  }
}
