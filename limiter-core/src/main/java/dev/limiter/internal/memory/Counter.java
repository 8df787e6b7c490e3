package dev.limiter.internal.memory;

import dev.limiter.internal.Fields;
import dev.limiter.spi.Allowance;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * What one key has used of one limit. A subclass holds one algorithm's state and arithmetic.
 *
 * <p>Methods need the lock unless they say otherwise. It is a spin lock because it is held for a
 * few nanoseconds and never across a blocking call, and it costs one atomic write where a monitor
 * costs two. Times are compared by subtraction, so the clock may start anywhere.
 */
abstract class Counter {
  private static final VarHandle STATE = Fields.handle(Counter.class, "state", int.class);

  // The state's low bits. The rest count unlocks, so that a reader can tell that nothing changed.
  private static final int LOCKED = 1;
  private static final int RETIRED = 2;
  private static final int UNLOCK = 4;

  private static final int SPINS_BEFORE_PARKING = 4;

  /** A tick is about a second, and an int of them reaches 73 years each way. */
  private static final int TICK_BITS = 30;

  private static final long LONGEST_LEASE_NANOS = 1L << 60;

  private int state;

  /** The key, unless it is a long one. Set before the counter is shared. */
  @Nullable String key;

  /** When the cache may drop this counter. Ticks keep a sliding window within 64 bytes. */
  private volatile int leaseEndTicks;

  /** Whether it has moved to the cache of spared counters, where it must not be charged. */
  volatile boolean spared;

  /** Whether over half the quota was in use at the last decision. */
  boolean heavy;

  /** Counts decisions, and wraps to 16. */
  byte decisions;

  /** What the cache has to be told once the lock is released. */
  byte chores;

  static Counter create(Allowance.Kind kind) {
    return switch (kind) {
      case SLIDING -> new SlidingWindow();
      case WEIGHTED -> new WeightedWindow();
      case FIXED -> new FixedWindow();
      case BUCKET -> new Bucket();
    };
  }

  /**
   * Drops what no longer counts.
   *
   * @return the time to pass to the other methods: never before one that is already recorded
   */
  abstract long advance(long nowNanos, Allowance allowance);

  /** Returns the permits in use, which exceed the capacity if that was lowered. */
  abstract long used(long nowNanos, Allowance allowance);

  /** Records a charge, whether or not it fits, and returns its receipt. */
  abstract long add(long nowNanos, Allowance allowance, long cost);

  /** Returns the shortest time until at most {@code target} are in use; more are in use now. */
  abstract long nanosUntilUsed(long nowNanos, Allowance allowance, long target);

  /** Takes a charge back, as far as it still counts. */
  abstract void refund(Allowance allowance, long cost, long receipt);

  /** Returns a counter that may be advanced under a limit that is not the key's own. */
  Counter forPeek() {
    return this;
  }

  /** Returns how long the cache is yet to keep this counter. It needs no lock. */
  final long leaseLeftNanos(long nowNanos) {
    int lostBits = Long.SIZE - Integer.SIZE - TICK_BITS;
    return ((((long) leaseEndTicks << TICK_BITS) - nowNanos) << lostBits) >> lostBits;
  }

  /** Makes the lease last at least this long. */
  final void lease(long nowNanos, long nanos) {
    leaseEndTicks = (int) ((nowNanos + Math.min(nanos, LONGEST_LEASE_NANOS)) >> TICK_BITS) + 1;
  }

  /** Returns whether the counter has left the main cache. It needs no lock. */
  final boolean isEvicted() {
    return spared || ((int) STATE.getOpaque(this) & RETIRED) != 0;
  }

  final int takeChores() {
    int taken = chores;
    chores = 0;
    return taken;
  }

  /**
   * Returns the wait for one permit if the counter is plainly full, and otherwise 0. It takes no
   * lock and writes nothing, so a client that hammers from many threads causes no contention.
   */
  final long nanosWhileFull(long nowNanos, Allowance allowance) {
    int before = (int) STATE.getAcquire(this);
    long waitNanos = guessNanosWhileFull(nowNanos, allowance);
    // The cache has to have seen this key as one to spare.
    if (waitNanos <= 0 || !heavy || decisions < 2) {
      return 0;
    }
    VarHandle.acquireFence();
    return (before & (LOCKED | RETIRED)) == 0 && before == (int) STATE.getOpaque(this)
        ? waitNanos
        : 0;
  }

  /** Runs without the lock, so it may only read this object's own fields. */
  long guessNanosWhileFull(long nowNanos, Allowance allowance) {
    return 0;
  }

  /** Returns false if the counter has left the cache, so that the caller must look again. */
  final boolean lock() {
    return tryLock((int) STATE.getOpaque(this)) || lockContended();
  }

  private boolean tryLock(int seen) {
    return (seen & (LOCKED | RETIRED)) == 0 && STATE.compareAndSet(this, seen, seen | LOCKED);
  }

  private boolean lockContended() {
    for (int attempt = 0; ; attempt++) {
      int seen = (int) STATE.getAcquire(this);
      if ((seen & RETIRED) != 0) {
        return false;
      }
      if (tryLock(seen)) {
        return true;
      }
      if (attempt < SPINS_BEFORE_PARKING) {
        Thread.onSpinWait();
      } else {
        LockSupport.parkNanos(1);
      }
    }
  }

  final void unlock() {
    STATE.setRelease(this, state - LOCKED + UNLOCK);
  }

  /** Releases the lock for good. */
  final void retire() {
    STATE.setRelease(this, RETIRED);
  }
}
