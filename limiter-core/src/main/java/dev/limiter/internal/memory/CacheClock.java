package dev.limiter.internal.memory;

import com.github.benmanes.caffeine.cache.RemovalCause;
import com.github.benmanes.caffeine.cache.Ticker;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/**
 * A cache's time, which moves only on writes and sweeps and so saves each look-up a clock read. A
 * stale time is harmless: it keeps a counter longer, and the counter knows what has expired.
 *
 * <p>Scheduled sweeps hold this object, so it must not refer to the cache.
 */
final class CacheClock implements Ticker {
  /** Caffeine expires at most 1,000 entries a pass, and left alone makes one pass a second. */
  private static final int MAX_PASSES = 100;

  private final LongSupplier clock;
  private final LongAdder expirations = new LongAdder();
  private volatile long nanos;

  CacheClock(LongSupplier clock) {
    this.clock = clock;
    this.nanos = clock.getAsLong();
  }

  @Override
  public long read() {
    return nanos;
  }

  /** Catches up with the real clock, and returns its time. */
  long tick() {
    long nowNanos = clock.getAsLong();
    // Every look-up reads this field, so spare its cache line.
    if (Math.abs(nowNanos - nanos) >= 1_000_000) {
      nanos = nowNanos;
    }
    return nowNanos;
  }

  void noteRemoval(RemovalCause cause) {
    if (cause == RemovalCause.EXPIRED) {
      expirations.increment();
    }
  }

  /** Repeats a clean-up for as long as it finds expired entries. */
  void sweep(Runnable cleanUp) {
    tick();
    long before = -1;
    for (int pass = 0; pass < MAX_PASSES && before != expirations.sum(); pass++) {
      before = expirations.sum();
      cleanUp.run();
    }
  }
}
