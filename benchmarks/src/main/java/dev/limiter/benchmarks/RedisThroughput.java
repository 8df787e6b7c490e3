package dev.limiter.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.limiter.Limit;
import dev.limiter.RateLimiter;
import dev.limiter.redis.RedisStore;
import dev.limiter.redis.testing.RedisServer;
import dev.limiter.spi.Allowance;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.ExpirationAfterWriteStrategy;
import io.github.bucket4j.distributed.proxy.ProxyManager;
import io.github.bucket4j.redis.lettuce.Bucket4jLettuce;
import io.lettuce.core.RedisClient;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.redisson.Redisson;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Decisions a second from 16 threads, on one Redis, beside Bucket4j and Redisson. */
final class RedisThroughput {
  private static final int THREADS = 16;
  private static final Duration WARM_UP = Duration.ofSeconds(8);
  private static final Duration ROUND = Duration.ofSeconds(4);

  private record Result(double perSecond, double redisMicros, double admittedShare) {}

  private final RedisServer redis;
  private int rounds;

  private RedisThroughput(RedisServer redis) {
    this.redis = redis;
  }

  static void run() throws InterruptedException {
    try (RedisServer redis = RedisServer.start()) {
      new RedisThroughput(redis).compare();
    }
  }

  private void compare() throws InterruptedException {
    Table table =
        new Table(
            "Keys | Subject | Decisions/s | × better peer | Redis CPU, µs a decision | Admitted",
            "%,d | %s | %,.0f | %.1f | %.2f | %.0f%%");
    Config config = new Config();
    config.useSingleServer().setAddress(redis.uri());
    RedissonClient redisson = Redisson.create(config);
    try (RedisClient lettuce = RedisClient.create(redis.uri());
        RedisStore store =
            RedisStore.builder().timeout(Duration.ofSeconds(5)).connect(redis.uri())) {
      ProxyManager<byte[]> buckets =
          Bucket4jLettuce.casBasedBuilder(lettuce)
              .expirationAfterWrite(
                  ExpirationAfterWriteStrategy.basedOnTimeForRefillingBucketUpToMax(
                      Duration.ofSeconds(10)))
              .build();
      for (int keys : new int[] {10_000, 1}) {
        String limit = keys == 1 ? "1_000_000_000/min" : "1000/min";
        Map<String, Result> results = new LinkedHashMap<>();
        results.put("Bucket4j", measure(keys, key -> bucket4j(buckets, Limit.parse(limit), key)));
        results.put("Redisson", measure(keys, key -> redisson(redisson, Limit.parse(limit), key)));
        double betterPeer =
            results.values().stream().mapToDouble(Result::perSecond).max().orElseThrow();
        for (String algorithm : List.of("sliding-window", "sliding-log", "token-bucket")) {
          Limit ours = Limit.parse(limit + " " + algorithm);
          RateLimiter limiter =
              RateLimiter.builder().name(algorithm).limit(ours).store(store).build();
          results.put(
              "Limiter, " + algorithm,
              measure(keys, key -> () -> limiter.tryAcquire(key).allowed()));
          if (store.counters(algorithm, Allowance.of(ours), 1).stats().fallbackDecisions() > 0) {
            throw new IllegalStateException("The store fell back, so the figures would be wrong");
          }
        }
        results.forEach(
            (subject, result) ->
                table.row(
                    keys,
                    subject,
                    result.perSecond,
                    result.perSecond / betterPeer,
                    result.redisMicros,
                    100 * result.admittedShare));
      }
    } finally {
      redisson.shutdown();
    }
  }

  private static BooleanSupplier bucket4j(ProxyManager<byte[]> buckets, Limit limit, String key) {
    BucketConfiguration configuration =
        BucketConfiguration.builder().addLimit(Buckets.bandwidth(limit)).build();
    var bucket = buckets.builder().build(key.getBytes(UTF_8), () -> configuration);
    return () -> bucket.tryConsume(1);
  }

  private static BooleanSupplier redisson(RedissonClient redisson, Limit limit, String key) {
    RRateLimiter limiter = redisson.getRateLimiter(key);
    limiter.trySetRate(RateType.OVERALL, limit.permits(), limit.window());
    return limiter::tryAcquire;
  }

  private Result measure(int keys, Function<String, BooleanSupplier> forKey)
      throws InterruptedException {
    round(keys, forKey, WARM_UP);
    return round(keys, forKey, ROUND);
  }

  /** Each round has new keys, and the first use of each is timed too. */
  private Result round(int keys, Function<String, BooleanSupplier> forKey, Duration length)
      throws InterruptedException {
    String prefix = "round" + rounds++ + "-";
    BooleanSupplier[] calls =
        IntStream.range(0, keys)
            .mapToObj(i -> forKey.apply(prefix + i))
            .toArray(BooleanSupplier[]::new);
    LongAdder decisions = new LongAdder();
    LongAdder admitted = new LongAdder();
    double cpuBefore = redisCpuSeconds();
    long startNanos = System.nanoTime();
    Runnable work =
        () -> {
          while (System.nanoTime() - startNanos < length.toNanos()) {
            admitted.add(calls[ThreadLocalRandom.current().nextInt(keys)].getAsBoolean() ? 1 : 0);
            decisions.increment();
          }
        };
    List<Thread> threads = Stream.generate(() -> new Thread(work)).limit(THREADS).toList();
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    Thread.sleep(700); // Background reports are part of Redis's bill.
    double count = decisions.doubleValue();
    return new Result(
        count / seconds,
        1e6 * (redisCpuSeconds() - cpuBefore) / count,
        admitted.doubleValue() / count);
  }

  private double redisCpuSeconds() {
    return Pattern.compile("used_cpu_(?:sys|user):([\\d.]+)")
        .matcher(redis.call("INFO", "cpu"))
        .results()
        .mapToDouble(found -> Double.parseDouble(found.group(1)))
        .sum();
  }
}
