package dev.limiter.internal.memory;

import dev.limiter.spi.Allowance;

/** A count that starts from zero in each window. A receipt is the start of the charge's window. */
final class FixedWindow extends Counter {
  private long startNanos;
  private long count;

  @Override
  long advance(long nowNanos, Allowance allowance) {
    if (count == 0 || nowNanos - startNanos >= allowance.windowNanos()) {
      startNanos = nowNanos - Math.floorMod(nowNanos, allowance.windowNanos());
      count = 0;
    }
    return nowNanos - startNanos < 0 ? startNanos : nowNanos;
  }

  @Override
  long used(long nowNanos, Allowance allowance) {
    return count;
  }

  @Override
  long add(long nowNanos, Allowance allowance, long cost) {
    count += cost;
    return startNanos;
  }

  @Override
  long nanosUntilUsed(long nowNanos, Allowance allowance, long target) {
    return startNanos - nowNanos + allowance.windowNanos();
  }

  @Override
  void refund(Allowance allowance, long cost, long receipt) {
    if (receipt == startNanos) {
      count -= Math.min(cost, count);
    }
  }
}
