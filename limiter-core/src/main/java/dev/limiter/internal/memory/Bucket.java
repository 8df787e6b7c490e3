package dev.limiter.internal.memory;

import dev.limiter.internal.WideMath;
import dev.limiter.spi.Allowance;

/**
 * The token bucket and the leaky bucket: a level that charges raise and time drains.
 *
 * <p>Each nanosecond drains {@code permits / window} of a permit. The exact level is {@code level -
 * drained / window}: the remainder of each division is carried, so nothing drifts.
 */
final class Bucket extends Counter {
  private long level;
  private long drained;
  private long updatedNanos;

  /** When the bucket was last empty. A receipt is the time of its charge. */
  private long filledSinceNanos;

  @Override
  long advance(long nowNanos, Allowance allowance) {
    long elapsedNanos = nowNanos - updatedNanos;
    if (level > 0) {
      if (elapsedNanos <= 0) {
        return updatedNanos;
      }
      long whole =
          WideMath.floor(elapsedNanos, allowance.permits(), drained, allowance.windowNanos());
      // The products may wrap, but their difference is below one window, so it comes out right.
      drained += elapsedNanos * allowance.permits() - whole * allowance.windowNanos();
      lower(whole);
    }
    updatedNanos = nowNanos;
    return nowNanos;
  }

  /** A peek at another plan's rate must not drain the real bucket at that rate. */
  @Override
  Counter forPeek() {
    Bucket copy = new Bucket();
    copy.level = level;
    copy.drained = drained;
    copy.updatedNanos = updatedNanos;
    return copy;
  }

  private void lower(long permits) {
    if (permits < level) {
      level -= permits;
    } else {
      level = 0;
      drained = 0;
    }
  }

  @Override
  long used(long nowNanos, Allowance allowance) {
    return level;
  }

  @Override
  long add(long nowNanos, Allowance allowance, long cost) {
    if (level == 0) {
      filledSinceNanos = nowNanos;
    }
    level += cost;
    return nowNanos;
  }

  @Override
  long nanosUntilUsed(long nowNanos, Allowance allowance, long target) {
    long roundUp = allowance.permits() - 1;
    long waitNanos =
        WideMath.floor(
            level - target, allowance.windowNanos(), roundUp - drained, allowance.permits());
    return Math.min(waitNanos, Long.MAX_VALUE / 4);
  }

  @Override
  void refund(Allowance allowance, long cost, long receipt) {
    // The charge has drained if the bucket has since been empty, or has passed a whole bucketful.
    long ageNanos = Math.max(0, updatedNanos - receipt);
    if (receipt - filledSinceNanos >= 0
        && WideMath.floor(ageNanos, allowance.permits(), allowance.windowNanos())
            < allowance.capacity()) {
      lower(cost);
    }
  }
}
