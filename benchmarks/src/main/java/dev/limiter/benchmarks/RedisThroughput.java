package dev.limiter.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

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
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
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

  private record Subject(String name, Function<String, BooleanSupplier> forKey) {}

  private record Result(double perSecond, double redisMicros, double admittedShare) {}

  private final RedisServer redis;
  private int rounds;

  private RedisThroughput(RedisServer redis) {
    this.redis = redis;
  }

  static void run() {
    try (RedisServer redis = RedisServer.start()) {
      new RedisThroughput(redis).compare();
    }
  }

  private void compare() {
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
        List<String> algorithms = List.of("sliding-window", "sliding-log", "token-bucket");
        List<Subject> subjects = new ArrayList<>();
        subjects.add(new Subject("Bucket4j", key -> bucket4j(buckets, Limit.parse(limit), key)));
        subjects.add(new Subject("Redisson", key -> redisson(redisson, Limit.parse(limit), key)));
        for (String algorithm : algorithms) {
          RateLimiter limiter =
              RateLimiter.builder()
                  .name(algorithm)
                  .limit(limit + " " + algorithm)
                  .store(store)
                  .build();
          subjects.add(
              new Subject("Limiter, " + algorithm, key -> () -> limiter.tryAcquire(key).allowed()));
        }
        List<Result> results = measure(keys, subjects);
        for (String algorithm : algorithms) {
          Allowance shape = Allowance.of(Limit.parse(limit + " " + algorithm));
          if (store.counters(algorithm, shape, 1).stats().fallbackDecisions() > 0) {
            throw new IllegalStateException("The store fell back, so the figures would be wrong");
          }
        }
        double betterPeer = Math.max(results.get(0).perSecond, results.get(1).perSecond);
        for (int i = 0; i < subjects.size(); i++) {
          Result result = results.get(i);
          table.row(
              keys,
              subjects.get(i).name,
              result.perSecond,
              result.perSecond / betterPeer,
              result.redisMicros,
              100 * result.admittedShare);
        }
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

  private List<Result> measure(int keys, List<Subject> subjects) {
    subjects.forEach(subject -> round(keys, subject.forKey, WARM_UP));
    return Rounds.medians(
        subjects, subject -> round(keys, subject.forKey, ROUND), Result::perSecond);
  }

  /** Each round has new keys, and the first use of each is timed too. */
  private Result round(int keys, Function<String, BooleanSupplier> forKey, Duration length) {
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
    Stream.generate(() -> CompletableFuture.runAsync(work, task -> new Thread(task).start()))
        .limit(THREADS)
        .toList()
        .forEach(CompletableFuture::join);
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    // Background reports are part of Redis's bill.
    new CompletableFuture<>().completeOnTimeout(true, 700, MILLISECONDS).join();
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
