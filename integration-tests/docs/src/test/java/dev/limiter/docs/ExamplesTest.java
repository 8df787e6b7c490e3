package dev.limiter.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.Decision;
import dev.limiter.Limit;
import dev.limiter.RateLimiter;
import dev.limiter.http.HttpLimiter;
import dev.limiter.http.RefusedKey;
import dev.limiter.internal.http.Endpoint;
import dev.limiter.internal.http.Engine;
import dev.limiter.internal.http.Verdict;
import dev.limiter.micrometer.LimiterMetrics;
import dev.limiter.redis.RedisStore;
import dev.limiter.redis.testing.RedisServer;
import dev.limiter.redis.testing.RequiresRedis;
import dev.limiter.testing.FakeRequest;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The Java in the docs that no example application holds. */
class ExamplesTest {
  private static Verdict check(HttpLimiter limiter, FakeRequest request) {
    return Engine.of(limiter).check(request, Endpoint.NONE);
  }

  @Test
  void limitingInCode() throws InterruptedException {
    String apiKey = "k";
    RateLimiter limiter = RateLimiter.of("1000/min");
    Decision decision = limiter.tryAcquire(apiKey);
    if (!decision.allowed()) {
      throw new IllegalStateException("Retry in " + decision.retryAfter());
    }
    assertThat(decision.remaining()).isEqualTo(999);

    Decision report = limiter.tryAcquire(apiKey, 50);
    limiter.refund(apiKey, report);
    long left = limiter.peek(apiKey).remaining();
    limiter.reset(apiKey);
    assertThat(left).isEqualTo(999);

    RateLimiter queue = RateLimiter.of("20/s leaky-bucket burst=1");
    Decision turn = queue.acquire(apiKey, Duration.ofSeconds(5));
    CompletableFuture<Decision> later = queue.acquireAsync(apiKey, Duration.ofSeconds(5));
    assertThat(List.of(turn, later.join())).allMatch(Decision::allowed);
  }

  @Test
  void aFakeClock() {
    AtomicLong nanos = new AtomicLong();
    RateLimiter limiter = RateLimiter.builder().limit("1/min").epochNanos(nanos::get).build();

    assertThat(limiter.tryAcquire("alice").allowed()).isTrue();
    assertThat(limiter.tryAcquire("alice").allowed()).isFalse();
    nanos.addAndGet(Duration.ofMinutes(1).toNanos());
    assertThat(limiter.tryAcquire("alice").allowed()).isTrue();
  }

  @Test
  void loginByApi() {
    assertThat(IntStream.range(0, 7).map(i -> logIn("Alice", i < 1 ? "right" : "wrong")))
        .containsExactly(200, 401, 401, 401, 401, 401, 429);
  }

  private final RateLimiter attempts = RateLimiter.of("5/15min");

  int logIn(String user, String password) {
    String account = user.strip().toLowerCase(Locale.ROOT);
    Decision attempt = attempts.tryAcquire(account);
    if (!attempt.allowed()) {
      return 429;
    }
    if (!passwordMatches(account, password)) {
      return 401;
    }
    attempts.refund(account, attempt);
    return 200;
  }

  private static boolean passwordMatches(String account, String password) {
    return account.equals("alice") && password.equals("right");
  }

  @Test
  void functionsInCode() {
    Map<String, List<Limit>> limitsByCustomer = Map.of("acme", Limit.parseAll("1/min"));
    HttpLimiter limiter =
        HttpLimiter.builder()
            .set("rule.api.limit", "100/min")
            .keyFunction("api", request -> request.header("X-Customer"))
            .planFunction("api", customer -> limitsByCustomer.get(customer))
            .refusalWriter(refusal -> refusal.body("text/plain", "Slow down"))
            .build();
    try (limiter) {
      assertThat(check(limiter, FakeRequest.get("/").with("X-Customer", "acme")).allowed())
          .isTrue();
      assertThat(check(limiter, FakeRequest.get("/").with("X-Customer", "acme")).body())
          .asString(UTF_8)
          .isEqualTo("Slow down");
    }
  }

  @Test
  void seeingAndSteering() {
    MeterRegistry registry = new SimpleMeterRegistry();
    try (HttpLimiter limiter = HttpLimiter.builder().set("rule.api.limit", "1/min").build()) {
      new LimiterMetrics(limiter).bindTo(registry);
      IntStream.range(0, 3).forEach(i -> check(limiter, FakeRequest.get("/")));

      long refused = limiter.stats().get("api").refused();
      List<RefusedKey> worst = limiter.management().getMostRefused().get("api");
      limiter.management().reset("api", worst.get(0).key());

      assertThat(refused).isEqualTo(2);
      assertThat(
              registry.get("limiter.requests").tag("outcome", "refused").functionCounter().count())
          .isEqualTo(2);
      assertThat(check(limiter, FakeRequest.get("/")).allowed()).isTrue();
    }
  }

  @Test
  @RequiresRedis
  void sharingALimit() {
    try (RedisServer server = RedisServer.start()) {
      String uri = server.uri();
      try (RedisStore redis = RedisStore.connect(uri)) {
        RateLimiter shared =
            RateLimiter.builder().name("api").limit("1000/min").store(redis).build();
        assertThat(shared.tryAcquire("k").allowed()).isTrue();
      }
      assertThat(server.call("KEYS", "*")).contains(":api:sliding:60000");
    }
  }
}
