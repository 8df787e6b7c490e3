package dev.limiter.internal.memory;

import com.github.benmanes.caffeine.cache.Scheduler;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Counters;
import dev.limiter.spi.Outcome;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes decisions on the counters of one name, kind and window. */
final class MemoryCounters implements Counters {
  /** Fixes the order in which the counters of one request are locked. */
  final int lockRank;

  final CounterCache cache;
  private final LongSupplier clock;

  MemoryCounters(
      int lockRank, Allowance shape, long maxKeys, LongSupplier clock, Scheduler scheduler) {
    this.lockRank = lockRank;
    this.cache = new CounterCache(shape, maxKeys, clock, scheduler);
    this.clock = clock;
  }

  @Override
  public <R> R tryAcquire(String key, Allowance allowance, long cost, Outcome.Factory<R> factory) {
    // The clock comes first because reading it waits for every load that is under way.
    long nowNanos = clock.getAsLong();
    Counter counter = cache.findQuickly(key);
    long fullNanos = counter != null && cost == 1 ? counter.nanosWhileFull(nowNanos, allowance) : 0;
    if (fullNanos > 0) {
      return factory.create(allowance, Outcome.Status.EXCEEDS, 1, 0, fullNanos, 0, null);
    }
    while (counter == null || !counter.lock()) {
      counter = cache.getOrCreate(key, allowance);
      nowNanos = clock.getAsLong();
    }

    int chores;
    R outcome;
    try {
      nowNanos = counter.advance(nowNanos, allowance);
      outcome = decide(counter, nowNanos, allowance, cost, true, factory);
    } finally {
      chores = counter.takeChores();
      counter.unlock();
    }
    cache.doChores(key, chores);
    return outcome;
  }

  /** Decides on a counter that is locked and advanced. Charges it if asked to and the cost fits. */
  static <R> R decide(
      Counter counter,
      long nowNanos,
      Allowance allowance,
      long cost,
      boolean charge,
      Outcome.Factory<R> factory) {
    long capacity = allowance.capacity();
    long used = counter.used(nowNanos, allowance);
    boolean fits = cost <= capacity - used;
    long receipt = 0;
    if (fits && charge) {
      receipt = counter.add(nowNanos, allowance, cost);
      used += cost;
    }
    long target = fits ? used - 1 : capacity - cost;
    long waitNanos;
    if (target >= 0) {
      waitNanos = counter.nanosUntilUsed(nowNanos, allowance, target);
    } else {
      waitNanos = fits ? 0 : Outcome.NEVER;
    }
    CounterCache.noteUse(counter, nowNanos, allowance, used);
    Outcome.Status status = fits ? Outcome.Status.FITS : Outcome.Status.EXCEEDS;
    return factory.create(
        allowance, status, cost, Math.max(0, capacity - used), waitNanos, receipt, null);
  }

  @Override
  public void refund(String key, Outcome charged) {
    Allowance allowance = charged.allowance();
    update(
        key,
        allowance,
        () -> cache.find(key),
        (counter, nowNanos) -> counter.refund(allowance, charged.cost(), charged.receipt()));
  }

  @Override
  public void raiseUsage(String key, Allowance allowance, long used) {
    update(
        key,
        allowance,
        () -> cache.getOrCreate(key, allowance),
        (counter, nowNanos) -> {
          long missing = used - counter.used(nowNanos, allowance);
          if (missing > 0) {
            counter.add(nowNanos, allowance, missing);
          }
        });
  }

  private void update(
      String key,
      Allowance allowance,
      Supplier<@Nullable Counter> lookUp,
      BiConsumer<Counter, Long> change) {
    Counter counter;
    long nowNanos;
    do {
      counter = lookUp.get();
      if (counter == null) {
        return;
      }
      nowNanos = clock.getAsLong();
    } while (!counter.lock());

    int chores;
    try {
      nowNanos = counter.advance(nowNanos, allowance);
      change.accept(counter, nowNanos);
      CounterCache.noteUse(counter, nowNanos, allowance, counter.used(nowNanos, allowance));
    } finally {
      chores = counter.takeChores();
      counter.unlock();
    }
    cache.doChores(key, chores);
  }

  @Override
  public void reset(String key) {
    cache.remove(key);
  }

  @Override
  public Stats stats() {
    return new Stats(cache.size(), cache.liveEvictions(), 0, 0, 0);
  }
}
