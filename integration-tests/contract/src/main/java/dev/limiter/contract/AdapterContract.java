package dev.limiter.contract;

import static dev.limiter.contract.Script.ACTION;
import static dev.limiter.contract.Script.STATUS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.contract.Script.Action;
import dev.limiter.http.HttpLimiter;
import dev.limiter.http.Refusal;
import dev.limiter.http.RequestView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What every adapter does, seen from a socket. A subclass supplies only {@link #start}.
 *
 * <p>The limiter's clock stands still until a test moves it. A waiting request therefore keeps
 * waiting for as long as a test needs, however slow the machine.
 */
@Timeout(120)
public abstract class AdapterContract {
  /** The documented bound on a form that a rule reads. */
  public static final int MAX_FORM_BYTES = 64 * 1024;

  private static final String FORM = "application/x-www-form-urlencoded";
  private static final long START_SECONDS = 1_800_057_600L;

  private final AtomicLong epochNanos = new AtomicLong(SECONDS.toNanos(START_SECONDS));
  protected HttpLimiter limiter;
  protected RunningServer server;

  /**
   * Starts a server on a free port of 127.0.0.1, with the adapter around this limiter and, at the
   * root, an application that follows each request's {@link Script}.
   */
  protected abstract RunningServer start(HttpLimiter limiter) throws Exception;

  /** Starts the server with settings such as {@code limit = 5/min}. */
  protected final void serve(String... settings) throws Exception {
    serve(HttpLimiter.builder(), settings);
  }

  protected final void serve(HttpLimiter.Builder builder, String... settings) throws Exception {
    for (String setting : settings) {
      String[] nameAndValue = setting.split(" = ", 2);
      builder.set(nameAndValue[0], nameAndValue[1]);
    }
    limiter = builder.epochNanos(epochNanos::get).build();
    server = start(limiter);
  }

  protected final void advance(Duration time) {
    epochNanos.addAndGet(time.toNanos());
  }

  /** Waits for something that may follow the response, such as a refund. */
  public static void await(String what, BooleanSupplier done) throws InterruptedException {
    long startNanos = System.nanoTime();
    while (!done.getAsBoolean()) {
      assertThat(System.nanoTime() - startNanos).as(what).isLessThan(SECONDS.toNanos(30));
      Thread.sleep(5);
    }
  }

  protected final void awaitRemaining(long permits) throws InterruptedException {
    await(
        permits + " remaining",
        () ->
            limiter
                .management()
                .peek("default", "127.0.0.1")
                .get(0)
                .endsWith(", " + permits + " remaining"));
  }

  /**
   * Sends one request more than {@code max-waiters}, and returns the others once it is refused,
   * which shows that they are waiting.
   */
  protected final List<CompletableFuture<Reply>> fillWaitingRoom(Call call, int maxWaiters) {
    List<CompletableFuture<Reply>> sent =
        Stream.generate(call::sendAsync).limit(maxWaiters + 1).toList();
    Reply first = (Reply) CompletableFuture.anyOf(sent.toArray(CompletableFuture[]::new)).join();
    assertThat(first.status()).isEqualTo(429);
    assertThat(first.header("Retry-After")).isNotNull();
    List<CompletableFuture<Reply>> waiting = sent.stream().filter(r -> !r.isDone()).toList();
    assertThat(waiting).hasSize(maxWaiters);
    return waiting;
  }

  @AfterEach
  protected void stop() {
    if (limiter != null) {
      limiter.close();
    }
    if (server != null) {
      server.close();
    }
  }

  @Test
  protected void admitsTheLimitThenRefusesUntilRetryAfter() throws Exception {
    serve("limit = 3/min");
    Reply first = server.get("/a").send();
    assertThat(first.body()).isEqualTo("ok");
    assertThat(first.header("RateLimit-Policy")).isEqualTo("\"default\";q=3;w=60");
    assertThat(first.header("RateLimit")).isEqualTo("\"default\";r=2;t=60;a=2;w=60");
    assertThat(first.header("Retry-After")).isNull();
    assertThat(server.get("/b/c").statuses(3)).containsExactly(200, 200, 429);

    advance(Duration.ofMillis(20_500));
    Reply refused = server.get("/a").send();
    assertThat(refused.status()).isEqualTo(429);
    assertThat(refused.header("Retry-After")).isEqualTo("40");
    assertThat(refused.remaining("default")).isZero();
    assertThat(refused.header("Cache-Control")).isEqualTo("no-store");
    assertThat(refused.header("Content-Type")).isEqualTo("application/problem+json");
    assertThat(refused.body())
        .startsWith("{\"type\":\"https://iana.org/assignments/http-problem-types#quota-exceeded\"")
        .contains("\"status\":429")
        .endsWith("\"violated-policies\":[\"default\"]}");

    advance(Duration.ofSeconds(40));
    assertThat(server.get("/a").status()).isEqualTo(200);
  }

  @Test
  protected void writesTheChosenHeadersOnceHoweverTheApplicationAnswers() throws Exception {
    serve("limit = 9/min", "headers = x-ratelimit");
    Reply notFound = server.get("/a").header(STATUS, 404).send();
    assertThat(notFound.status()).isEqualTo(404);
    assertThat(notFound.header("X-RateLimit-Limit")).isEqualTo("9");
    assertThat(notFound.header("X-RateLimit-Remaining")).isEqualTo("8");
    assertThat(notFound.header("X-RateLimit-Reset")).isEqualTo("" + (START_SECONDS + 60));
    assertThat(notFound.header("RateLimit")).isNull();

    Reply later = server.get("/a").header(ACTION, Action.ANSWER_LATER).send();
    assertThat(later.body()).isEqualTo("ok");
    assertThat(later.header("X-RateLimit-Remaining")).isEqualTo("7");

    Reply thrown = server.get("/a").header(ACTION, Action.THROW).send();
    assertThat(thrown.status()).isEqualTo(500);
    assertThat(thrown.header("X-RateLimit-Remaining")).isIn("6", null);
    assertThat(server.get("/a").send().header("X-RateLimit-Remaining")).isEqualTo("5");
  }

  @Test
  protected void countsEachHeaderKeyApartAndTheKeylessByAddress() throws Exception {
    serve("limit = 2/min", "key = header:X-Api-Key", "anonymous = 1/min");
    assertThat(server.get("/a").header("X-Api-Key", "one").statuses(3))
        .containsExactly(200, 200, 429);
    assertThat(server.get("/a").header("x-api-key", "one").status()).isEqualTo(429);
    assertThat(server.get("/a").header("X-Api-Key", "two").status()).isEqualTo(200);
    assertThat(server.get("/a").statuses(2)).containsExactly(200, 429);
    assertThat(server.get("/a").header("X-Api-Key", "").status()).isEqualTo(429);
    assertThat(server.get("/a").header("X-Api-Key", "127.0.0.1").status()).isEqualTo(200);
  }

  @Test
  protected void readsKeysFromQueriesAndPaths() throws Exception {
    serve(
        "rule.query.path = /search",
        "rule.query.key = query:token",
        "rule.query.limit = 1/min",
        "rule.tenant.path = /tenants/{id}/*",
        "rule.tenant.key = path:id + header:X-User",
        "rule.tenant.limit = 1/min");
    assertThat(server.get("/search?token=a+b").status()).isEqualTo(200);
    assertThat(server.get("/search?x=1&%74oken=a%20b").status()).isEqualTo(429);
    assertThat(server.get("/search?token=c").status()).isEqualTo(200);

    assertThat(server.get("/tenants/a%20b/x").header("X-User", "u").status()).isEqualTo(200);
    assertThat(server.get("/tenants/%61%20b;v=1/y").header("X-User", "u").status()).isEqualTo(429);
    assertThat(server.get("/tenants/a%20b/x").header("X-User", "v").status()).isEqualTo(200);
    assertThat(server.get("/tenants/c/x").header("X-User", "u").status()).isEqualTo(200);
  }

  @Test
  protected void treatsAMissingPrincipalOrAttributeAsAnonymous() throws Exception {
    serve(
        "rule.user.key = principal",
        "rule.user.limit = 9/min",
        "rule.user.anonymous = 3/min",
        "rule.user.plan-from = role",
        "rule.user.plan.admin = unlimited",
        "rule.account.key = attribute:account",
        "rule.account.limit = 9/min",
        "rule.account.anonymous = 2/min",
        "rule.everyone.key = global",
        "rule.everyone.limit = 9/min");
    Reply reply = server.get("/a").send();
    assertThat(reply.remaining("user")).isEqualTo(2);
    assertThat(reply.remaining("account")).isEqualTo(1);
    assertThat(reply.remaining("everyone")).isEqualTo(8);
  }

  @Test
  protected void showsTheRequestToAKeyFunction() throws Exception {
    List<String> seen = new CopyOnWriteArrayList<>();
    Function<RequestView, String> key =
        request -> {
          seen.addAll(List.of(request.method(), request.rawPath(), request.rawQuery()));
          seen.addAll(request.headers("x-twice"));
          seen.addAll(request.headers("X-Absent"));
          return request.peerAddress();
        };
    serve(HttpLimiter.builder().keyFunction("default", key), "limit = 5/min");
    server.call("DELETE", "/a%20b/c?q=%41").header("X-Twice", "1").header("X-Twice", "2").send();
    assertThat(String.join(",", seen)).isEqualTo("DELETE,/a%20b/c,q=%41,1,2");
    awaitRemaining(4);
  }

  @Test
  protected void everySpellingOfAPathSpendsItsQuota() throws Exception {
    serve("limit = 1/min", "path = /api/login");
    assertThat(server.get("/api/login").statuses(2)).containsExactly(200, 429);
    for (String plain : List.of("/api/%6cogin", "/api/login;x=1", "/api/login/", "/api/login?a")) {
      assertThat(server.get(plain).status()).as(plain).isEqualTo(429);
    }
    for (String odd :
        List.of(
            "/api;x/login",
            "/api//login",
            "//api/login",
            "/api/./login",
            "/api/x/../login",
            "/api/x/%2e%2e/login",
            "/api/x/..;/login",
            "/api%2Flogin",
            "/api%5Clogin",
            "http://localhost/api/login")) {
      assertThat(server.get(odd).status()).as(odd).isIn(400, 404, 429);
    }
    for (String other : List.of("/api/login2", "/api/login/x", "/api", "/login")) {
      Reply reply = server.get(other).send();
      assertThat(reply.status()).as(other).isEqualTo(200);
      assertThat(reply.header("RateLimit")).as(other).isNull();
    }
  }

  @Test
  protected void everySpellingOfAMethodSpendsItsQuota() throws Exception {
    serve("limit = 1/min", "method = DELETE", "exclude = /health");
    assertThat(server.call("DELETE", "/a").statuses(2)).containsExactly(200, 429);
    assertThat(server.call("delete", "/a").status()).isIn(400, 405, 429, 501);
    assertThat(server.post("/a", "").header("X-HTTP-Method-Override", "DELETE").status())
        .isEqualTo(429);
    assertThat(server.post("/a?_method=delete", "").status()).isEqualTo(429);
    assertThat(server.post("/a", "").status()).isEqualTo(200);
    assertThat(server.call("DELETE", "/health").status()).isEqualTo(200);
  }

  @Test
  protected void headSpendsTheQuotaOfGetAndIsRefusedWithoutABody() throws Exception {
    serve("limit = 2/min", "method = GET");
    assertThat(server.call("HEAD", "/a").send().remaining("default")).isEqualTo(1);
    assertThat(server.get("/a").statuses(2)).containsExactly(200, 429);
    Reply refused = server.call("HEAD", "/a").send();
    assertThat(refused.status()).isEqualTo(429);
    assertThat(refused.header("Retry-After")).isEqualTo("60");
    assertThat(refused.body()).isEmpty();
  }

  @Test
  protected void preflightsNeitherHalveAQuotaNorGoFree() throws Exception {
    serve("limit = 2/min");
    Call preflight =
        server
            .call("OPTIONS", "/a")
            .header("Origin", "https://app.example")
            .header("Access-Control-Request-Method", "GET");
    assertThat(preflight.statuses(3)).containsExactly(200, 200, 429);
    assertThat(server.get("/a").statuses(3)).containsExactly(200, 200, 429);
    assertThat(server.call("OPTIONS", "/a").status()).isEqualTo(429);
  }

  @Test
  protected void chargesAllRulesOrNone() throws Exception {
    serve(
        "rule.group.limit = 10/min",
        "rule.route.limit = 3/min",
        "rule.route.path = /route",
        "rule.export.path = /export",
        "rule.export.quota = group",
        "rule.export.cost = 4");
    assertThat(server.get("/route").statuses(4)).containsExactly(200, 200, 200, 429);
    Reply refused = server.get("/route").send();
    assertThat(refused.body()).contains("\"violated-policies\":[\"route\"]");
    assertThat(refused.remaining("group")).isEqualTo(7);
    assertThat(server.get("/export").statuses(2)).containsExactly(200, 429);
    assertThat(server.get("/other").send().remaining("group")).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"ANSWER", "ANSWER_LATER"})
  protected void refundsStatusesThatDoNotCount(Action action) throws Exception {
    serve("limit = 2/min", "count-statuses = 401");
    Call wrong = server.get("/login").header(ACTION, action).header(STATUS, 401);
    assertThat(wrong.status()).isEqualTo(401);
    for (int i = 0; i < 3; i++) {
      assertThat(server.get("/login").header(ACTION, action).status()).isEqualTo(200);
      awaitRemaining(1);
    }
    assertThat(wrong.statuses(2)).containsExactly(401, 429);
  }

  @Test
  protected void refundsAThrownExceptionUnless500Counts() throws Exception {
    serve(
        "limit = 5/min",
        "count-statuses = 2xx",
        "rule.failures.limit = 2/min",
        "rule.failures.count-statuses = 5xx");
    assertThat(server.get("/a").header(ACTION, Action.THROW).statuses(3))
        .containsExactly(500, 500, 429);
    awaitRemaining(5);
  }

  @Test
  protected void admitsFiveOfAHundredParallelWrongGuesses() throws Exception {
    serve("limit = 5/15min", "key = form:user", "count-statuses = 401");
    Call guess = server.post("/login", "user=alice&password=guess").header(STATUS, 401);
    List<CompletableFuture<Reply>> replies = Stream.generate(guess::sendAsync).limit(100).toList();
    assertThat(
            replies.stream()
                .collect(Collectors.groupingBy(r -> r.join().status(), Collectors.counting())))
        .isEqualTo(Map.of(401, 5L, 429, 95L));
  }

  @Test
  protected void spellingsOfOneAccountInAFormShareAQuota() throws Exception {
    serve("limit = 1/min", "key = form:user", "anonymous = 9/min");
    assertThat(server.post("/login", "user=Alice").status()).isEqualTo(200);
    assertThat(server.post("/login", "x=1&%75ser=+alice").status()).isEqualTo(429);
    assertThat(server.call("POST", "/login").chunks(FORM, "us", "er=ALI", "CE").status())
        .isEqualTo(429);
    assertThat(server.post("/login?user=alice", "x=1").status()).isEqualTo(429);
    assertThat(server.post("/login?user=bob", "user=alice").status()).isEqualTo(400);
    assertThat(server.post("/login", "user=bob").status()).isEqualTo(200);
    assertThat(server.post("/login", "").send().remaining("default")).isEqualTo(8);
  }

  @Test
  protected void leavesTheBodyAsItWasSent() throws Exception {
    serve("limit = 9/min", "key = form:user");
    String form = "z=%7e+1&user=Alice&z=%C3%A9&flag";
    String largest = "user=alice&pad=" + "x".repeat(MAX_FORM_BYTES - 15);
    for (Map.Entry<String, Call> sent :
        List.of(
            Map.entry(form, server.post("/a", form)),
            Map.entry(largest, server.post("/a", largest)),
            Map.entry(form + "&b", server.call("PUT", "/a").chunks(FORM, form, "&b")),
            Map.entry("{}", server.call("POST", "/a").body("application/json", "{}")))) {
      assertThat(sent.getValue().header(ACTION, Action.ECHO_BODY).send().body())
          .isEqualTo(sent.getKey());
    }
    assertThat(server.post("/a", form).send().remaining("default")).isEqualTo(5);
  }

  @ParameterizedTest
  @CsvSource({"'', caf%C3%A9", "; charset=UTF-8, caf%C3%A9", "; charset=ISO-8859-1, caf%E9"})
  protected void leavesFormFieldsAsTheServerDecodesThem(String charset, String note)
      throws Exception {
    serve("limit = 9/min", "key = form:user", "path = /limited");
    Function<String, Reply> echo =
        path ->
            server
                .call("POST", path)
                .body(FORM + charset, "user=alice&note=" + note)
                .header(ACTION, Action.ECHO_NOTE)
                .send();
    Reply limited = echo.apply("/limited");
    assertThat(limited.remaining("default")).isEqualTo(8);
    assertThat(limited.body()).startsWith("caf").isEqualTo(echo.apply("/untouched").body());
  }

  @Test
  protected void refusesAFormTooLargeToFindTheKeyIn() throws Exception {
    serve("limit = 9/min", "key = form:user", "path = /login");
    String form = "pad=" + "x".repeat(MAX_FORM_BYTES) + "&user=alice";
    Reply refused = server.post("/login", form).send();
    assertThat(refused.status()).isEqualTo(413);
    assertThat(refused.header("Content-Type")).isEqualTo("application/problem+json");
    assertThat(server.call("POST", "/login").chunks(FORM, form).status()).isEqualTo(413);
    assertThat(server.post("/upload", form).header(ACTION, Action.ECHO_BODY).send().body())
        .isEqualTo(form);
  }

  @Test
  protected void believesForwardedAddressesOnlyFromTheRightOfATrustedProxy() throws Exception {
    serve("limit = 1/min", "trusted-proxies = private", "exempt-addresses = 203.0.113.0/24");
    Function<String, Call> from = hops -> server.get("/a").header("X-Forwarded-For", hops);
    assertThat(from.apply("192.0.2.1").statuses(2)).containsExactly(200, 429);
    assertThat(from.apply("192.0.2.7, 192.0.2.1, 10.0.0.1").status()).isEqualTo(429);
    assertThat(from.apply("192.0.2.8").header("X-Forwarded-For", "192.0.2.1").status())
        .isEqualTo(429);
    assertThat(from.apply("192.0.2.2").status()).isEqualTo(200);
    assertThat(from.apply("203.0.113.9").statuses(2)).containsExactly(200, 200);
  }

  @Test
  protected void readsTheForwardedHeader() throws Exception {
    serve("limit = 1/min", "trusted-proxies = 127.0.0.1", "forwarded-header = Forwarded");
    Function<String, Call> from = hops -> server.get("/a").header("Forwarded", hops);
    assertThat(from.apply("for=\"[2001:db8::1]:80\";proto=https").status()).isEqualTo(200);
    assertThat(from.apply("for=192.0.2.1, for=\"[2001:db8::2]\"").status()).isEqualTo(429);
    assertThat(from.apply("for=192.0.2.1").status()).isEqualTo(200);
  }

  @Test
  protected void ignoresForwardedAddressesFromAnyoneElse() throws Exception {
    serve("limit = 1/min");
    assertThat(server.get("/a").header("X-Forwarded-For", "192.0.2.1").status()).isEqualTo(200);
    assertThat(server.get("/a").header("X-Forwarded-For", "192.0.2.2").status()).isEqualTo(429);
  }

  @Test
  protected void givesEachPlanItsLimitAndKeepsUsageAcrossPlans() throws Exception {
    serve(
        "limit = 1/min", "plan-from = header:X-Plan", "plan.pro = 3/min", "plan.staff = unlimited");
    assertThat(server.get("/a").header("X-Plan", "unknown").statuses(2)).containsExactly(200, 429);
    assertThat(server.get("/a").header("X-Plan", "pro").statuses(3)).containsExactly(200, 200, 429);
    assertThat(server.get("/a").header("X-Plan", "staff").statuses(4)).containsOnly(200);
  }

  @Test
  protected void aDryRunCountsButNeverRefuses() throws Exception {
    serve("limit = 1/min", "key = form:user", "dry-run = true");
    assertThat(server.post("/a", "user=alice").statuses(3)).containsOnly(200);
    assertThat(limiter.stats().get("default").dryRunRefused()).isEqualTo(2);

    String large = "pad=" + "x".repeat(2 * MAX_FORM_BYTES) + "&note=end";
    Reply echo = server.post("/a", large).header(ACTION, Action.ECHO_BODY).send();
    assertThat(echo.body()).isEqualTo(large);
    assertThat(echo.header("RateLimit")).isNull();
    assertThat(server.post("/a", large).header(ACTION, Action.ECHO_NOTE).send().body())
        .isEqualTo("end");
  }

  @Test
  protected void sendsWhatARefusalWriterWrites() throws Exception {
    Consumer<Refusal> writer =
        refusal ->
            refusal
                .status(403)
                .header("X-Path", refusal.request().rawPath())
                .body("text/plain", "Doucement, s’il vous plaît");
    serve(HttpLimiter.builder().refusalWriter(writer), "limit = 1/min");
    assertThat(server.get("/a").status()).isEqualTo(200);
    Reply refused = server.get("/a").send();
    assertThat(refused.status()).isEqualTo(403);
    assertThat(refused.header("X-Path")).isEqualTo("/a");
    assertThat(refused.header("Retry-After")).isEqualTo("60");
    assertThat(refused.header("Content-Type")).matches("(?i)text/plain; ?charset=utf-8");
    assertThat(refused.body()).isEqualTo("Doucement, s’il vous plaît");
  }

  @Test
  protected void delaysARequestAndThenServesIt() throws Exception {
    serve("limit = 1/100ms", "key = form:user", "wait = 1min", "max-waiters = 1");
    Call call = server.post("/a", "user=alice").header(ACTION, Action.ECHO_BODY);
    assertThat(call.status()).isEqualTo(200);
    CompletableFuture<Reply> waiting = fillWaitingRoom(call, 1).get(0);
    advance(Duration.ofMillis(100));
    assertThat(waiting.join().status()).isEqualTo(200);
    assertThat(waiting.join().body()).isEqualTo("user=alice");
    assertThat(waiting.join().remaining("default")).isZero();
  }

  @Test
  protected void refusesAtOnceWhenWaitingCannotHelp() throws Exception {
    serve("limit = 1/day", "wait = 1hour");
    assertThat(server.get("/a").statuses(2)).containsExactly(200, 429);
    assertThat(limiter.stats().get("default").waited()).isZero();
  }

  @Test
  protected void servesOthersWhileTheWaitingRoomIsFull() throws Exception {
    serve("limit = 1/min", "key = query:k", "wait = 1hour", "max-waiters = 3");
    assertThat(server.get("/a?k=busy").status()).isEqualTo(200);
    List<CompletableFuture<Reply>> waiting = fillWaitingRoom(server.get("/a?k=busy"), 3);
    assertThat(server.get("/a?k=other").statuses(2)).containsExactly(200, 429);
    assertThat(waiting).noneMatch(CompletableFuture::isDone);

    limiter.close();
    assertThat(waiting).allMatch(reply -> reply.join().status() == 429);
  }
}
