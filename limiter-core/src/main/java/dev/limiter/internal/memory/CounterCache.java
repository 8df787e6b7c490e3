package dev.limiter.internal.memory;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import com.github.benmanes.caffeine.cache.Policy;
import com.github.benmanes.caffeine.cache.RemovalCause;
import com.github.benmanes.caffeine.cache.RemovalListener;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.limiter.internal.Fingerprint;
import dev.limiter.spi.Allowance;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps counters for as long as they count, within a bound.
 *
 * <p>A look-up is a read of {@link Shortcuts}, or else a plain map read. Each counter holds a lease
 * that outlasts its permits, and Caffeine hears of it only when the lease is renewed, about twice a
 * window.
 *
 * <p>A forgotten counter is a fresh quota. So when a flood of keys pushes out a counter that has
 * used over half its quota, it moves to a second cache, which one-off keys cannot fill. Counters
 * move only inside the main cache's atomic operations on their key. Those lock the counter, so no
 * one may call the cache while holding a counter's lock.
 */
final class CounterCache {
  private static final byte RENEW_LEASE = 1;
  private static final byte RECORD_ACCESS = 2;

  private static final long MIN_RENEWAL_NANOS = SECONDS.toNanos(2);

  /** Caffeine may skip a renewal of up to a second. */
  private static final long PADDING_NANOS = MILLISECONDS.toNanos(1100);

  private final Allowance shape;
  private final long maxKeys;
  private final CacheClock ticker;
  private final Cache<Object, Counter> main;
  private final Policy<Object, Counter> mainPolicy;
  private final Cache<Object, Counter> spared;
  private final Shortcuts shortcuts;
  private final LongAdder liveEvictions = new LongAdder();

  /** Hashing a long key is a waste, but asking each key's length can cost a cache miss. */
  private boolean hasLongKeys;

  CounterCache(Allowance shape, long maxKeys, LongSupplier clock, Scheduler scheduler) {
    this.shape = shape;
    this.maxKeys = maxKeys;
    this.ticker = new CacheClock(clock);
    this.spared = newCache(maxKeys, ticker, scheduler, (id, counter, cause) -> forget(counter));
    this.main = newCache(maxKeys, ticker, scheduler, this::spareOrForget);
    this.mainPolicy = main.policy();
    this.shortcuts = new Shortcuts(main::estimatedSize);
  }

  private static Cache<Object, Counter> newCache(
      long maxKeys,
      CacheClock ticker,
      Scheduler scheduler,
      RemovalListener<Object, Counter> onEvict) {
    return Caffeine.newBuilder()
        .maximumSize(maxKeys)
        .expireAfter(
            Expiry.<Object, Counter>writing(
                (id, counter) ->
                    Duration.ofNanos(counter.leaseLeftNanos(ticker.read()) + PADDING_NANOS)))
        .ticker(ticker)
        .executor(Runnable::run)
        .scheduler(
            (executor, cleanUp, delay, unit) ->
                scheduler.schedule(executor, () -> ticker.sweep(cleanUp), delay, unit))
        .<Object, Counter>evictionListener(
            (id, counter, cause) -> {
              ticker.noteRemoval(cause);
              onEvict.onRemoval(id, counter, cause);
            })
        .build();
  }

  /** Finds the counter of a short key that has not been evicted, which is the common case. */
  @Nullable Counter findQuickly(String key) {
    if (hasLongKeys && !Fingerprint.isShort(key)) {
      return null;
    }
    Counter counter = shortcuts.find(key);
    return counter != null ? counter : findAndOffer(key);
  }

  private @Nullable Counter findAndOffer(String key) {
    Counter counter = mainPolicy.getIfPresentQuietly(key);
    if (counter != null) {
      shortcuts.offer(key, counter);
    }
    return counter;
  }

  /** Returns the key's counter, which is new if it had none. */
  Counter getOrCreate(String key, Allowance allowance) {
    return requireNonNull(find(key, allowance));
  }

  @Nullable Counter find(String key) {
    Counter counter = findQuickly(key);
    return counter != null ? counter : find(key, null);
  }

  private @Nullable Counter find(String key, @Nullable Allowance createFor) {
    Object id = Fingerprint.compact(key);
    Counter counter = mainPolicy.getIfPresentQuietly(id);
    return counter != null ? counter : load(id, createFor);
  }

  /** Tells Caffeine of the counter's lease, and brings it back if it was spared. */
  private @Nullable Counter load(Object id, @Nullable Allowance createFor) {
    long nowNanos = ticker.tick();
    return main.asMap()
        .compute(
            id,
            (unused, present) -> {
              Counter counter = present != null ? present : spared.asMap().remove(id);
              if (counter != null) {
                counter.spared = false;
              } else if (createFor != null) {
                counter = Counter.create(shape.kind());
                counter.key = id instanceof String key ? key : null;
                if (counter.key == null) {
                  hasLongKeys = true;
                }
                renewLease(counter, nowNanos, createFor.retentionNanos());
              }
              return counter;
            });
  }

  /** Notes a decision on a locked counter, and leaves it the chores that follow from it. */
  static void noteUse(Counter counter, long nowNanos, Allowance allowance, long used) {
    counter.heavy = used > allowance.capacity() / 2;
    long drainNanos =
        used > allowance.capacity()
            ? Math.max(allowance.retentionNanos(), counter.nanosUntilUsed(nowNanos, allowance, 0))
            : allowance.retentionNanos();
    int decisions = counter.decisions == Byte.MAX_VALUE ? 16 : counter.decisions + 1;
    counter.decisions = (byte) decisions;
    if (counter.leaseLeftNanos(nowNanos) < drainNanos) {
      renewLease(counter, nowNanos, drainNanos);
      counter.chores = RENEW_LEASE;
    } else if (decisions == 2 || decisions == 4 || decisions == 16) {
      // A few accesses are enough for the eviction policy to prefer this key to one-off keys.
      counter.chores = RECORD_ACCESS;
    }
  }

  void doChores(String key, int chores) {
    if (chores == RENEW_LEASE) {
      load(Fingerprint.compact(key), null);
    } else if (chores == RECORD_ACCESS) {
      var unused = main.getIfPresent(Fingerprint.compact(key));
    }
  }

  private static void renewLease(Counter counter, long nowNanos, long drainNanos) {
    counter.lease(nowNanos, drainNanos + Math.max(drainNanos / 2, MIN_RENEWAL_NANOS));
  }

  void remove(String key) {
    Object id = Fingerprint.compact(key);
    main.asMap()
        .compute(
            id,
            (unused, present) -> {
              Counter counter = present != null ? present : spared.asMap().remove(id);
              if (counter != null && counter.lock()) {
                counter.retire();
                shortcuts.drop(counter);
              }
              return null;
            });
  }

  private void spareOrForget(@Nullable Object id, @Nullable Counter counter, RemovalCause cause) {
    if (id == null || counter == null || !counter.lock()) {
      return;
    }
    // A counter expires with its lease running only if a renewal is on its way.
    boolean leased = counter.leaseLeftNanos(ticker.read()) > 0;
    // Where one request is over half the quota, a flood is heavy too, so it gets only half the
    // room.
    boolean deserving =
        counter.heavy && (counter.decisions > 1 || spared.estimatedSize() < maxKeys / 2);
    if (leased && (deserving || cause == RemovalCause.EXPIRED)) {
      counter.spared = true;
      counter.unlock();
      shortcuts.drop(counter);
      spared.put(id, counter);
    } else {
      retire(counter);
    }
  }

  private void forget(@Nullable Counter counter) {
    if (counter != null && counter.lock()) {
      retire(counter);
    }
  }

  private void retire(Counter locked) {
    long nowNanos = ticker.read();
    if (locked.leaseLeftNanos(nowNanos) > 0
        && locked.used(locked.advance(nowNanos, shape), shape) > 0) {
      liveEvictions.increment();
    }
    locked.retire();
    shortcuts.drop(locked);
  }

  long size() {
    ticker.sweep(main::cleanUp);
    ticker.sweep(spared::cleanUp);
    return main.estimatedSize() + spared.estimatedSize();
  }

  long liveEvictions() {
    return liveEvictions.sum();
  }

  void clear() {
    main.invalidateAll();
    spared.invalidateAll();
    shortcuts.clear();
  }
}
