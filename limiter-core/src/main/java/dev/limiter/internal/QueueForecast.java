package dev.limiter.internal;

import dev.limiter.spi.Allowance;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Outcome;

/** Tells how soon a charge could be made, if it has to follow the permits of earlier waiters. */
final class QueueForecast {
  private final Charge charge;
  private final long needed;

  /** The part of {@code needed} that one peek can ask about; the rest comes at the limit's rate. */
  private final long probed;

  QueueForecast(Charge charge, long permitsAhead) {
    Allowance allowance = charge.allowance();
    this.charge = charge;
    this.needed = permitsAhead + Math.min(charge.cost(), allowance.capacity());
    this.probed =
        allowance.kind() == Allowance.Kind.BUCKET
            ? Math.min(needed, allowance.capacity())
            : (needed - 1) % allowance.capacity() + 1;
  }

  Charge probe() {
    return charge.withCost(probed);
  }

  /** Turns the answer to {@link #probe} into the answer for the charge at its place in line. */
  Outcome read(Outcome probe) {
    if (probe.status() == Outcome.Status.UNAVAILABLE
        || probe.status() == Outcome.Status.UNCOUNTED) {
      return probe;
    }
    Allowance allowance = charge.allowance();
    long waitNanos = charge.cost() > allowance.capacity() ? Outcome.NEVER : waitNanos(probe);
    return waitNanos == 0
        ? probe
        : new Outcome(allowance, Outcome.Status.EXCEEDS, charge.cost(), 0, waitNanos, 0, null);
  }

  private long waitNanos(Outcome probe) {
    Allowance allowance = charge.allowance();
    long probeNanos = probe.allows() ? 0 : probe.waitNanos();
    if (needed == probed) {
      return probeNanos;
    }
    long restNanos = WideMath.ceil(needed - probed, allowance.windowNanos(), allowance.permits());
    // Aligned windows may turn over at any moment, which brings the rest up to a window sooner.
    long soonerNanos =
        switch (allowance.kind()) {
          case SLIDING, BUCKET -> 0;
          case FIXED -> probe.allows() ? allowance.windowNanos() - probe.waitNanos() : 0;
          case WEIGHTED -> allowance.windowNanos();
        };
    return probeNanos + Math.min(restNanos, Long.MAX_VALUE / 4) - soonerNanos;
  }
}
