package dev.limiter.internal.memory;

import dev.limiter.internal.WideMath;
import dev.limiter.spi.Allowance;

/**
 * The textbook estimate: {@code current + previous × left / window}, rounded up, where {@code left}
 * is what remains of the current window. A receipt is the start of the charge's window.
 */
final class WeightedWindow extends Counter {
  private long startNanos;
  private long current;
  private long previous;

  @Override
  long advance(long nowNanos, Allowance allowance) {
    long windowNanos = allowance.windowNanos();
    if ((current | previous) == 0 || nowNanos - startNanos >= windowNanos) {
      previous = nowNanos - startNanos < 2 * windowNanos ? current : 0;
      current = 0;
      startNanos = nowNanos - Math.floorMod(nowNanos, windowNanos);
    }
    return nowNanos - startNanos < 0 ? startNanos : nowNanos;
  }

  @Override
  long used(long nowNanos, Allowance allowance) {
    return previous == 0
        ? current
        : current
            + WideMath.ceil(previous, leftNanos(nowNanos, allowance), allowance.windowNanos());
  }

  @Override
  long add(long nowNanos, Allowance allowance, long cost) {
    current += cost;
    return startNanos;
  }

  /** Solves the estimate for {@code left}: in this window if that can do, or else in the next. */
  @Override
  long nanosUntilUsed(long nowNanos, Allowance allowance, long target) {
    long windowNanos = allowance.windowNanos();
    long leftNanos = leftNanos(nowNanos, allowance);
    return current <= target
        ? leftNanos - WideMath.floor(target - current, windowNanos, previous)
        : leftNanos + windowNanos - WideMath.floor(target, windowNanos, current);
  }

  @Override
  void refund(Allowance allowance, long cost, long receipt) {
    if (receipt == startNanos) {
      current -= Math.min(cost, current);
    } else if (receipt == startNanos - allowance.windowNanos()) {
      previous -= Math.min(cost, previous);
    }
  }

  private long leftNanos(long nowNanos, Allowance allowance) {
    return startNanos - nowNanos + allowance.windowNanos();
  }
}
