package dev.limiter;

import dev.limiter.internal.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How many permits a key may spend in a window, and by which algorithm. Immutable.
 *
 * <pre>{@code
 * Limit.parse("1000/min");
 * Limit.parse("20/s token-bucket burst=100");
 * Limit.tokenBucket(20, Duration.ofSeconds(1), 100);
 * }</pre>
 */
public final class Limit {
  /** The largest integer that a RateLimit header can carry. Redis's doubles hold it exactly. */
  private static final long MAX_PERMITS = 999_999_999_999_999L;

  /** Keeps every sum of times far from overflow. */
  private static final Duration MAX_WINDOW = Duration.ofDays(3660);

  private static final double DEFAULT_TOLERANCE = 0.05;

  /** How permits are counted. */
  public enum Algorithm {
    /** Admits at most the limit plus its tolerance in any window, in constant memory. */
    SLIDING_WINDOW,
    /** Exact, in memory that grows with the limit. */
    SLIDING_LOG,
    /** The textbook estimate from two windows aligned to the epoch. */
    WEIGHTED_WINDOW,
    /** Starts from zero in each window, aligned to the epoch. */
    FIXED_WINDOW,
    /** Holds up to {@link Limit#burst()} permits, and refills evenly. */
    TOKEN_BUCKET,
    /** The token bucket, seen as a level that drains. */
    LEAKY_BUCKET;

    String word() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    boolean isBucket() {
      return this == TOKEN_BUCKET || this == LEAKY_BUCKET;
    }
  }

  private final Algorithm algorithm;
  private final long permits;
  private final Duration window;
  private final long burst;
  private final double tolerance;

  private Limit(Algorithm algorithm, long permits, Duration window, long burst, double tolerance) {
    require(permits >= 1 && permits <= MAX_PERMITS, "permits must be from 1 to " + MAX_PERMITS);
    require(burst >= 1 && burst <= MAX_PERMITS, "burst must be from 1 to " + MAX_PERMITS);
    require(!window.isNegative() && !window.isZero(), "the window must be longer than zero");
    require(window.compareTo(MAX_WINDOW) <= 0, "the window must be at most 3660 days");
    require(window.toNanos() % 1_000_000 == 0, "the window must be whole milliseconds");
    require(tolerance >= 0 && tolerance <= 1, "tolerance must be from 0% to 100%");
    require(
        (double) burst / permits * window.toMillis() <= MAX_WINDOW.toMillis(),
        "the burst must refill within 3660 days");
    this.algorithm = algorithm;
    this.permits = permits;
    this.window = window;
    this.burst = burst;
    this.tolerance = tolerance;
  }

  static Limit of(Algorithm algorithm, long permits, Duration window) {
    double tolerance = algorithm == Algorithm.SLIDING_WINDOW ? DEFAULT_TOLERANCE : 0;
    return new Limit(algorithm, permits, window, permits, tolerance);
  }

  /**
   * Reads one limit, such as {@code 100/min} or {@code 2/s leaky-bucket burst=40}.
   *
   * @throws IllegalArgumentException with the text and the cause, if it is not exactly one limit
   */
  public static Limit parse(String text) {
    return new LimitParser(text).one();
  }

  /**
   * Reads one or more limits, such as {@code 5/15min, 100/day}.
   *
   * @throws IllegalArgumentException with the text and the cause
   */
  public static List<Limit> parseAll(String text) {
    return new LimitParser(text).all();
  }

  /** Returns a {@linkplain Algorithm#SLIDING_WINDOW sliding window} with a tolerance of 5%. */
  public static Limit slidingWindow(long permits, Duration window) {
    return of(Algorithm.SLIDING_WINDOW, permits, window);
  }

  /** Returns a sliding window whose tolerance is a fraction of the limit: 0.01 is 1%. */
  public static Limit slidingWindow(long permits, Duration window, double tolerance) {
    return slidingWindow(permits, window).withTolerance(tolerance);
  }

  /** Returns a {@linkplain Algorithm#SLIDING_LOG sliding log}. */
  public static Limit slidingLog(long permits, Duration window) {
    return of(Algorithm.SLIDING_LOG, permits, window);
  }

  /** Returns a {@linkplain Algorithm#WEIGHTED_WINDOW two-window counter}. */
  public static Limit weightedWindow(long permits, Duration window) {
    return of(Algorithm.WEIGHTED_WINDOW, permits, window);
  }

  /** Returns a {@linkplain Algorithm#FIXED_WINDOW fixed window}. */
  public static Limit fixedWindow(long permits, Duration window) {
    return of(Algorithm.FIXED_WINDOW, permits, window);
  }

  /** Returns a bucket of {@code burst} permits that gains {@code permits} in each window. */
  public static Limit tokenBucket(long permits, Duration window, long burst) {
    return of(Algorithm.TOKEN_BUCKET, permits, window).withBurst(burst);
  }

  /** Returns a bucket, {@code burst} deep, that leaks {@code permits} in each window. */
  public static Limit leakyBucket(long permits, Duration window, long burst) {
    return of(Algorithm.LEAKY_BUCKET, permits, window).withBurst(burst);
  }

  Limit withBurst(long burst) {
    require(algorithm.isBucket(), "burst needs token-bucket or leaky-bucket");
    return new Limit(algorithm, permits, window, burst, tolerance);
  }

  Limit withTolerance(double tolerance) {
    require(algorithm == Algorithm.SLIDING_WINDOW, "only sliding-window has a tolerance");
    return new Limit(algorithm, permits, window, burst, tolerance);
  }

  /** Returns how permits are counted. */
  public Algorithm algorithm() {
    return algorithm;
  }

  /** Returns the permits granted in each window. */
  public long permits() {
    return permits;
  }

  /** Returns the length of the window. */
  public Duration window() {
    return window;
  }

  /** Returns the most that can be spent at once: a bucket's size, or else {@link #permits()}. */
  public long burst() {
    return burst;
  }

  /** Returns the fraction by which a sliding window may exceed its limit; 0 for the others. */
  public double tolerance() {
    return tolerance;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Limit that
        && algorithm == that.algorithm
        && permits == that.permits
        && window.equals(that.window)
        && burst == that.burst
        && Double.compare(tolerance, that.tolerance) == 0;
  }

  @Override
  public int hashCode() {
    return Objects.hash(algorithm, permits, window, burst, tolerance);
  }

  /** Returns text that {@link #parse} reads back as this limit. */
  @Override
  public String toString() {
    String rate = permits + "/" + Durations.format(window);
    if (algorithm != Algorithm.SLIDING_WINDOW) {
      return rate + " " + algorithm.word() + (burst == permits ? "" : " burst=" + burst);
    }
    BigDecimal percent = BigDecimal.valueOf(tolerance).movePointRight(2).stripTrailingZeros();
    return tolerance == DEFAULT_TOLERANCE
        ? rate
        : rate + " tolerance=" + percent.toPlainString() + "%";
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new IllegalArgumentException(problem);
    }
  }
}
