package dev.limiter.spi;

import dev.limiter.Limit;
import dev.limiter.internal.WideMath;
import java.math.BigDecimal;

/**
 * A limit in the numbers that a store computes with.
 *
 * @param limit what the user asked for
 * @param kind the arithmetic to use
 * @param permits the permits gained in each window
 * @param windowNanos the window, in whole milliseconds
 * @param capacity the most that may be in use at once
 * @param slack the most that a sliding window's sub-window may gather over time
 * @param retentionNanos how long a counter within its capacity takes to drain
 */
public record Allowance(
    Limit limit,
    Kind kind,
    long permits,
    long windowNanos,
    long capacity,
    long slack,
    long retentionNanos) {

  /** The log is a sliding window without slack, and the two buckets are one. */
  public enum Kind {
    SLIDING,
    WEIGHTED,
    FIXED,
    BUCKET
  }

  /** Returns the numbers of a limit. */
  public static Allowance of(Limit limit) {
    Kind kind =
        switch (limit.algorithm()) {
          case SLIDING_WINDOW, SLIDING_LOG -> Kind.SLIDING;
          case WEIGHTED_WINDOW -> Kind.WEIGHTED;
          case FIXED_WINDOW -> Kind.FIXED;
          case TOKEN_BUCKET, LEAKY_BUCKET -> Kind.BUCKET;
        };
    long permits = limit.permits();
    long windowNanos = limit.window().toNanos();
    long slack =
        BigDecimal.valueOf(limit.tolerance()).multiply(BigDecimal.valueOf(permits)).longValue();
    long retentionNanos =
        kind == Kind.WEIGHTED
            ? 2 * windowNanos
            : WideMath.ceil(limit.burst(), windowNanos, permits);
    return new Allowance(limit, kind, permits, windowNanos, limit.burst(), slack, retentionNanos);
  }
}
