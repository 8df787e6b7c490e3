package dev.limiter.spi;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One counter's answer to one charge.
 *
 * @param allowance the limit that was applied
 * @param status whether the cost fits
 * @param cost the permits asked for
 * @param remaining the permits left, after the charge if it was made
 * @param waitNanos if the cost does not fit, the time until it does, or {@link #NEVER}; otherwise
 *     the time until {@code remaining} grows, or 0 if nothing is in use
 * @param receipt tells the store where a refund belongs
 * @param issuer whatever else the store needs for a refund
 */
public record Outcome(
    Allowance allowance,
    Status status,
    long cost,
    long remaining,
    long waitNanos,
    long receipt,
    @Nullable Object issuer) {

  /** The wait for a cost above the capacity. */
  public static final long NEVER = Long.MAX_VALUE;

  /** Refusals first, by longest wait; then the rest, by least remaining. */
  public static final Comparator<Outcome> TIGHTEST_FIRST =
      (a, b) -> {
        if (a.allows() != b.allows()) {
          return a.allows() ? 1 : -1;
        }
        return a.allows() && a.remaining != b.remaining
            ? Long.compare(a.remaining, b.remaining)
            : Long.compare(b.waitNanos, a.waitNanos);
      };

  /** What a counter says of a cost. */
  public enum Status {
    /** There is room. It was taken, unless this was a peek or another counter refused. */
    FITS,
    /** There is no room. */
    EXCEEDS,
    /** The store is down, and its policy is to allow. */
    UNCOUNTED,
    /** The store is down, and its policy is to refuse. */
    UNAVAILABLE;

    /** Returns whether the request may go ahead, as far as this counter is concerned. */
    public boolean allows() {
      return this == FITS || this == UNCOUNTED;
    }
  }

  /**
   * Lets a store put an outcome's fields straight into the caller's own type.
   *
   * @param <R> the caller's type
   */
  @FunctionalInterface
  public interface Factory<R> {
    /** Takes the components of an {@link Outcome}. */
    R create(
        Allowance allowance,
        Status status,
        long cost,
        long remaining,
        long waitNanos,
        long receipt,
        @Nullable Object issuer);
  }

  /** Returns whether every outcome allows the request. */
  public static boolean allAllow(List<Outcome> outcomes) {
    for (int i = 0; i < outcomes.size(); i++) {
      if (!outcomes.get(i).allows()) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether the request may go ahead, as far as this counter is concerned. */
  public boolean allows() {
    return status.allows();
  }

  /** Returns the same outcome with another count of permits left. */
  public Outcome withRemaining(long remaining) {
    return new Outcome(allowance, status, cost, remaining, waitNanos, receipt, issuer);
  }

  /** Returns these fields in another type. */
  public <R> R as(Factory<R> factory) {
    return factory.create(allowance, status, cost, remaining, waitNanos, receipt, issuer);
  }
}
