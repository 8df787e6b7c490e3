package dev.limiter.benchmarks;

import dev.limiter.Limit;
import dev.limiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.catalina.util.TimeBucketCounter;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One decision by key, in Limiter and in its peers. */
@State(Scope.Benchmark)
public class CoreBenchmark {
  @Param("limiter")
  public String subject;

  @Param("100000")
  public int keys;

  @Param("admitted")
  public String outcome;

  @Param("sliding-window")
  public String algorithm;

  private final ScheduledExecutorService evictor = Executors.newSingleThreadScheduledExecutor();
  private Function<String, Object> decide;
  private String[] sequence;

  /** Admitted runs never reach their limit, and refused runs start with it spent. */
  @Setup
  public void setUp() {
    boolean refused = outcome.equals("refused");
    // A log holds an entry for each permit, so it gets a window that keeps it within the heap.
    String window = algorithm.equals("sliding-log") ? "/100ms " : "/min ";
    Limit limit = Limit.parse((refused ? "20/day " : "2_000_000_000" + window) + algorithm);
    decide = decider(limit);
    String[] clients = Keys.addresses(keys);
    for (int round = 0; round < (refused ? 20 : 1); round++) {
      Keys.callEach(clients, decide);
    }
    sequence = Keys.skewed(clients);
    System.gc();
  }

  private Function<String, Object> decider(Limit limit) {
    return switch (subject) {
      case "limiter" -> RateLimiter.of(limit)::tryAcquire;
      case "bucket4j" -> new Buckets(limit, 1_000_000)::tryConsume;
      case "resilience4j" -> {
        RateLimiterRegistry registry =
            RateLimiterRegistry.of(
                RateLimiterConfig.custom()
                    .limitForPeriod((int) limit.permits())
                    .limitRefreshPeriod(limit.window())
                    .timeoutDuration(Duration.ZERO)
                    .build());
        yield key -> registry.rateLimiter(key).acquirePermission();
      }
      case "tomcat" -> {
        TimeBucketCounter counter =
            new TimeBucketCounter((int) limit.window().toSeconds(), evictor);
        yield key -> counter.increment(key) <= limit.permits();
      }
      case "floor" -> {
        Map<String, AtomicLong> map = new ConcurrentHashMap<>();
        yield key -> {
          AtomicLong cell = map.get(key);
          cell = cell != null ? cell : map.computeIfAbsent(key, unused -> new AtomicLong());
          return cell.compareAndSet(cell.get(), System.nanoTime());
        };
      }
      default -> throw new IllegalArgumentException(subject);
    };
  }

  @TearDown
  public void tearDown() {
    evictor.shutdownNow();
  }

  @Benchmark
  public Object decide(Keys.Cursor cursor) {
    return decide.apply(cursor.next(sequence));
  }
}
