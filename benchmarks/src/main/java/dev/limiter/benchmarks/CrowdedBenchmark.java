package dev.limiter.benchmarks;

import dev.limiter.Limit;
import dev.limiter.RateLimiter;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Decisions when there are as many keys as the cache holds, or more. */
@State(Scope.Benchmark)
public class CrowdedBenchmark {
  private static final int MAX_KEYS = 100_000;

  @Param("limiter")
  public String subject;

  @Param("a full cache")
  public String input;

  private Function<String, Object> decide;
  private String[] sequence;

  @Setup
  public void setUp() {
    Limit limit = Limit.parse(FilterBenchmark.UNREACHED);
    decide =
        subject.equals("limiter")
            ? RateLimiter.builder().limit(limit).maxKeys(MAX_KEYS).build()::tryAcquire
            : new Buckets(limit, MAX_KEYS)::tryConsume;
    sequence =
        switch (input) {
          case "a full cache" -> Keys.skewed(Keys.addresses(MAX_KEYS));
          case "ten times too many keys" -> Keys.skewed(Keys.addresses(10 * MAX_KEYS));
          case "every key new" -> Keys.addresses(4 * Keys.SEQUENCE_LENGTH);
          default -> throw new IllegalArgumentException(input);
        };
    Keys.callEach(Keys.addresses(MAX_KEYS), decide);
  }

  @Benchmark
  public Object decide(Keys.Cursor cursor) {
    return decide.apply(cursor.next(sequence));
  }
}
