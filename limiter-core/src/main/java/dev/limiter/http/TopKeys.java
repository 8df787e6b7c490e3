package dev.limiter.http;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.limiter.internal.Fingerprint;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/**
 * The keys seen most in the last five to ten minutes, in bounded memory.
 *
 * <p>This is the Misra-Gries summary: when a new key finds the table full, every count drops by
 * one. A key with over 1/64 of a period's events is always kept, and counts are lower bounds.
 */
final class TopKeys {
  private static final int CAPACITY = 64;
  private static final int SHOWN = 20;
  private static final long PERIOD_NANOS = MINUTES.toNanos(5);

  /** The key itself stays in memory, so that an operator can reset it by its fingerprint. */
  record Key(String text, boolean secret) {
    String label() {
      return secret ? Fingerprint.of(text).label() : text;
    }

    @Override
    public String toString() {
      return label();
    }
  }

  private volatile Map<Key, AtomicLong> current = new ConcurrentHashMap<>();
  private volatile Map<Key, AtomicLong> previous = Map.of();
  private volatile long periodStartNanos;

  /** Held to change the table. An event that finds it taken goes uncounted rather than wait. */
  private final ReentrantLock lock = new ReentrantLock();

  TopKeys(long nowNanos) {
    periodStartNanos = nowNanos;
  }

  void add(Key key, long nowNanos) {
    turnOver(nowNanos);
    Map<Key, AtomicLong> counts = current;
    AtomicLong count = counts.get(key);
    if (count != null) {
      count.incrementAndGet();
    } else if (lock.tryLock()) {
      try {
        if (counts.size() < CAPACITY) {
          counts.computeIfAbsent(key, unused -> new AtomicLong()).incrementAndGet();
        } else {
          counts.values().removeIf(other -> other.decrementAndGet() <= 0);
        }
      } finally {
        lock.unlock();
      }
    }
  }

  private void turnOver(long nowNanos) {
    if (nowNanos - periodStartNanos >= PERIOD_NANOS) {
      lock.lock();
      try {
        long periods = (nowNanos - periodStartNanos) / PERIOD_NANOS;
        if (periods > 0) {
          previous = periods == 1 ? current : Map.of();
          current = new ConcurrentHashMap<>();
          periodStartNanos = nowNanos - (nowNanos - periodStartNanos) % PERIOD_NANOS;
        }
      } finally {
        lock.unlock();
      }
    }
  }

  List<RefusedKey> top(long nowNanos) {
    turnOver(nowNanos);
    Map<String, Long> totals = new HashMap<>();
    entries()
        .forEach(entry -> totals.merge(entry.getKey().label(), entry.getValue().get(), Long::sum));
    return totals.entrySet().stream()
        .map(entry -> new RefusedKey(entry.getKey(), entry.getValue()))
        .sorted(
            Comparator.comparingLong(RefusedKey::refusals)
                .reversed()
                .thenComparing(RefusedKey::key))
        .limit(SHOWN)
        .toList();
  }

  /** Returns the key that has this fingerprint, if it is in the table. */
  Optional<String> keyOf(String label) {
    return entries()
        .map(Map.Entry::getKey)
        .filter(key -> key.secret && key.label().equalsIgnoreCase(label))
        .map(Key::text)
        .findAny();
  }

  private Stream<Map.Entry<Key, AtomicLong>> entries() {
    return Stream.concat(current.entrySet().stream(), previous.entrySet().stream());
  }
}
