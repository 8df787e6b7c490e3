package dev.limiter.client;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.limiter.Limit;
import dev.limiter.internal.BoundLimit;
import dev.limiter.internal.WideMath;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Outcome;
import dev.limiter.spi.Store;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One configured limit, counted so that the server's count is never the higher.
 *
 * <p>A call reaches the server at some moment between its turn and its answer. So it is charged at
 * its turn, and the charge is moved up to the time of its answer.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A store's futures never fail.
final class OwnLimit {
  /** Buckets count in fractions of a call, because jitter is mostly less than one call's drain. */
  private static final long UNITS_PER_CALL = 1000;

  /** Leaves room for {@link #unbounded} within what a {@link Limit} may hold. */
  private static final long MAX_UNITS = 100_000_000_000_000L;

  private final Store store;
  private final Limit limit;
  private final BoundLimit bound;
  private final Allowance allowance;
  private final long unitsPerCall;

  /** The same counter with room to spare, for charges that must not be refused. */
  private final Allowance unbounded;

  OwnLimit(Store store, Limit limit, BoundLimit bound) {
    this.store = store;
    this.limit = limit;
    this.bound = bound;
    this.allowance = bound.allowance();
    this.unitsPerCall = allowance.capacity() / limit.burst();
    this.unbounded =
        new Allowance(
            allowance.limit(),
            allowance.kind(),
            allowance.permits(),
            allowance.windowNanos(),
            2 * allowance.capacity() + 1024 * unitsPerCall,
            0,
            allowance.retentionNanos());
  }

  /** Returns what to count in the store for a configured limit. */
  static Limit counted(Limit limit) {
    long units =
        Math.max(1, Math.min(UNITS_PER_CALL, MAX_UNITS / Math.max(limit.permits(), limit.burst())));
    return switch (limit.algorithm()) {
      case TOKEN_BUCKET, LEAKY_BUCKET ->
          Limit.tokenBucket(limit.permits() * units, limit.window(), limit.burst() * units);
      // A log has no tolerance, and keeps within fixed windows wherever the server starts them.
      case SLIDING_WINDOW, SLIDING_LOG, FIXED_WINDOW ->
          Limit.slidingLog(limit.permits(), limit.window());
      case WEIGHTED_WINDOW -> limit;
    };
  }

  Charge charge(String key) {
    return bound.charge(key, unitsPerCall);
  }

  boolean isBucket() {
    return allowance.kind() == Allowance.Kind.BUCKET;
  }

  long burst() {
    return limit.burst();
  }

  long nanosPerCall() {
    return allowance.windowNanos() / limit.permits();
  }

  long callsLeft(Outcome outcome) {
    return outcome.remaining() / unitsPerCall;
  }

  /** Returns whether a report could be about this limit, given that resets are rounded up. */
  boolean resembles(QuotaReport report) {
    return (report.size() == 0
            || report.size() == limit.burst()
            || report.size() == limit.permits())
        && report.resetNanos() <= allowance.retentionNanos() + SECONDS.toNanos(2);
  }

  /** Moves a call's charge up to now. */
  void redate(String key, Outcome receipt, long roundTripNanos, long callsInFlight) {
    if (!isBucket()) {
      if (roundTripNanos < Math.max(Gate.PATIENCE_NANOS, allowance.windowNanos())) {
        force(key, unitsPerCall)
            .thenAccept(
                charged -> {
                  if (charged.get(0).status() == Outcome.Status.FITS) {
                    bound.counters().refund(key, receipt);
                  }
                });
      }
    } else {
      long unitsAhead = allowance.capacity() - receipt.remaining() - unitsPerCall;
      long jitterNanos = Math.min(roundTripNanos, Gate.PATIENCE_NANOS);
      long drained = WideMath.ceil(jitterNanos, allowance.permits(), allowance.windowNanos());
      if (drained > unitsAhead) {
        force(key, Math.min(unitsPerCall, drained - unitsAhead));
      }
      raiseTo(key, Math.min(callsInFlight, limit.burst()));
    }
  }

  private CompletableFuture<List<Outcome>> force(String key, long units) {
    return store.tryAcquireAll(List.of(new Charge(bound.counters(), key, unbounded, units)));
  }

  /** Records that at least this many calls are in the bucket. */
  void raiseTo(String key, long calls) {
    if (calls > 0) {
      bound.counters().raiseUsage(key, allowance, calls * unitsPerCall);
    }
  }
}
