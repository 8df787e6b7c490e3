package dev.limiter.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.atomic.AtomicLong;

/** Lets one caller through in each interval, so that a flood of events is one line in a log. */
public final class Throttle {
  private static final long INTERVAL_NANOS = SECONDS.toNanos(10);

  private final AtomicLong nextNanos;

  /** Creates a throttle that is open at this time. */
  public Throttle(long nowNanos) {
    nextNanos = new AtomicLong(nowNanos);
  }

  /** Returns true at most once in ten seconds. */
  public boolean tryPass(long nowNanos) {
    long next = nextNanos.get();
    return nowNanos - next >= 0 && nextNanos.compareAndSet(next, nowNanos + INTERVAL_NANOS);
  }
}
