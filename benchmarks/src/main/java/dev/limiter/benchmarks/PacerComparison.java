package dev.limiter.benchmarks;

import dev.limiter.Limit;
import dev.limiter.client.Pacer;
import dev.limiter.examples.webhooks.Load;
import dev.limiter.examples.webhooks.Quota;
import dev.limiter.examples.webhooks.ShopApi;
import dev.limiter.redis.RedisStore;
import dev.limiter.redis.testing.RedisServer;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Makes 500 calls from 8 threads to a rate-limited loopback server, and prints the 429s and the
 * total time of each way of keeping to its limit. Arguments name the scenarios; the default is all.
 */
public final class PacerComparison {
  private static final int CALLS = 500;
  private static final int THREADS = 8;
  private static final String SHOP = "acorn";

  private enum Scenario {
    BUCKET(Limit.parse("100/s leaky-bucket burst=40"), 1, 0),
    WINDOW(Limit.parse("50/s fixed-window"), 1, 0),
    /** Another program takes half of the rate, at random times. */
    SHARED(Limit.parse("100/s leaky-bucket burst=40"), 1, 50),
    /** Three nodes: pacers share a Redis, and each Resilience4j limiter gets a third. */
    FLEET(Limit.parse("100/s leaky-bucket burst=40"), 3, 0);

    @SuppressWarnings("ImmutableEnumChecker") // Limit is immutable.
    final Limit limit;

    final int nodes;
    final int rivalCallsPerSecond;

    Scenario(Limit limit, int nodes, int rivalCallsPerSecond) {
      this.limit = limit;
      this.nodes = nodes;
      this.rivalCallsPerSecond = rivalCallsPerSecond;
    }

    Quota newQuota() {
      return this == WINDOW
          ? Quota.fixedWindow((int) limit.permits())
          : Quota.leakyBucket((int) limit.burst(), (double) limit.permits());
    }

    /** The time that the quota demands, with no latency. To beat it is to starve the rival. */
    double bestSeconds() {
      return (double) (CALLS - limit.burst()) / (limit.permits() - rivalCallsPerSecond);
    }
  }

  private interface Sender {
    void sendUntilServed(HttpRequest request) throws IOException, InterruptedException;
  }

  private final HttpClient client = HttpClient.newHttpClient();

  private PacerComparison() {}

  /** Runs the scenarios {@code bucket}, {@code window}, {@code shared} and {@code fleet}. */
  public static void main(String[] args) throws Exception {
    List<Scenario> scenarios =
        args.length == 0
            ? List.of(Scenario.values())
            : Stream.of(args).map(name -> Scenario.valueOf(name.toUpperCase(Locale.ROOT))).toList();
    PacerComparison comparison = new PacerComparison();
    comparison.warmUp();
    System.out.println("| Scenario | Client | Served | 429s | Seconds | Of the best pace |");
    System.out.println("|---|---|---|---|---|---|");
    for (Scenario scenario : scenarios) {
      comparison.compare(scenario);
    }
  }

  private void warmUp() throws Exception {
    Sender sender = paced(Pacer.of("5000/s leaky-bucket"));
    try (ShopApi api = new ShopApi(() -> Quota.leakyBucket(5000, 5000))) {
      Load.run(4 * CALLS, 4 * THREADS, number -> sender.sendUntilServed(api.orderRequest(SHOP)));
    }
  }

  private void compare(Scenario scenario) throws Exception {
    Limit limit = scenario.limit;
    measure(scenario, "retry loop", () -> retrying(() -> {}));
    Duration second = Duration.ofSeconds(scenario.nodes);
    measure(
        scenario,
        "Resilience4j, a burst each period",
        () ->
            resilience4j(
                limit.burst(), second.multipliedBy(limit.burst()).dividedBy(limit.permits())));
    measure(
        scenario, "Resilience4j, evenly", () -> resilience4j(1, second.dividedBy(limit.permits())));
    if (scenario.nodes == 1) {
      measure(scenario, "Pacer", () -> paced(Pacer.builder().limit(limit).build()));
      return;
    }
    try (RedisServer redis = RedisServer.start()) {
      List<RedisStore> stores =
          Stream.generate(() -> RedisStore.connect(redis.uri())).limit(scenario.nodes).toList();
      Iterator<RedisStore> spare = stores.iterator();
      try {
        measure(
            scenario,
            "Pacer",
            () -> paced(Pacer.builder().limit(limit).store(spare.next()).build()));
      } finally {
        stores.forEach(RedisStore::close);
      }
    }
  }

  private Sender paced(Pacer pacer) {
    return request -> pacer.send(SHOP, client, request, BodyHandlers.discarding());
  }

  private Sender resilience4j(long callsPerPeriod, Duration period) {
    RateLimiter limiter =
        RateLimiter.of(
            SHOP,
            RateLimiterConfig.custom()
                .limitForPeriod((int) callsPerPeriod)
                .limitRefreshPeriod(period)
                .timeoutDuration(Duration.ofMinutes(5))
                .build());
    return retrying(() -> RateLimiter.waitForPermission(limiter));
  }

  /** Sleeps for as long as each 429 says, and tries again. */
  private Sender retrying(Runnable beforeEachTry) {
    return request -> {
      while (true) {
        beforeEachTry.run();
        HttpResponse<Void> response = client.send(request, BodyHandlers.discarding());
        if (response.statusCode() != 429) {
          return;
        }
        String seconds = response.headers().firstValue("Retry-After").orElseThrow();
        Thread.sleep(Math.round(Double.parseDouble(seconds) * 1000));
      }
    };
  }

  private static void measure(Scenario scenario, String name, Supplier<Sender> newNode)
      throws Exception {
    List<Sender> nodes = Stream.generate(newNode).limit(scenario.nodes).toList();
    try (ShopApi api = new ShopApi(scenario::newQuota)) {
      Thread rival = new Thread(() -> spendAtRandom(api, scenario.rivalCallsPerSecond));
      rival.setDaemon(true);
      rival.start();
      Duration time =
          Load.run(
              CALLS,
              THREADS,
              number -> nodes.get(number % nodes.size()).sendUntilServed(api.orderRequest(SHOP)));
      rival.interrupt();
      double seconds = time.toNanos() / 1e9;
      System.out.printf(
          Locale.ROOT,
          "| %s | %s | %d | %d | %.2f | %.1f%% |%n",
          scenario.name().toLowerCase(Locale.ROOT),
          name,
          api.served(),
          api.refused(),
          seconds,
          100 * scenario.bestSeconds() / seconds);
    }
  }

  private static void spendAtRandom(ShopApi api, int callsPerSecond) {
    Random random = new Random(1);
    long dueNanos = System.nanoTime();
    while (callsPerSecond > 0 && !Thread.currentThread().isInterrupted()) {
      api.spendElsewhere(SHOP);
      dueNanos += (long) (random.nextExponential() * 1e9 / callsPerSecond);
      LockSupport.parkNanos(dueNanos - System.nanoTime());
    }
  }
}
