package dev.limiter.internal.http;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.limiter.http.RefusedKey;
import dev.limiter.internal.Fingerprint;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/**
 * The keys seen most in the last five to ten minutes, in bounded memory.
 *
 * <p>This is the Misra-Gries summary: when a new key finds the table full, every count drops by
 * one. From then on only one new key in 16 is looked at, which keeps a flood cheap and still soon
 * finds any frequent key. Counts are lower bounds.
 */
final class TopKeys {
  private static final int CAPACITY = 64;
  private static final int SHOWN = 20;
  private static final long PERIOD_NANOS = MINUTES.toNanos(5);

  private record Tally(AtomicLong count, boolean secret) {}

  // Keys themselves stay in memory, so that an operator can reset one by its fingerprint.
  private volatile Map<String, Tally> current = new ConcurrentHashMap<>();
  private volatile Map<String, Tally> previous = Map.of();
  private volatile long periodStartNanos;
  private volatile boolean crowded;

  /** Held to change the table. An event that finds it taken goes uncounted rather than wait. */
  private final ReentrantLock lock = new ReentrantLock();

  TopKeys(long nowNanos) {
    periodStartNanos = nowNanos;
  }

  /** Returns how a key is shown to people. */
  static String label(String key, boolean secret) {
    return secret ? Fingerprint.of(key).label() : key;
  }

  void add(String key, boolean secret, long nowNanos) {
    turnOver(nowNanos);
    Map<String, Tally> counts = current;
    Tally tally = counts.get(key);
    if (tally != null) {
      tally.count.incrementAndGet();
    } else if ((!crowded || ThreadLocalRandom.current().nextInt(16) == 0) && lock.tryLock()) {
      try {
        if (counts.size() < CAPACITY) {
          counts
              .computeIfAbsent(key, unused -> new Tally(new AtomicLong(), secret))
              .count
              .incrementAndGet();
        } else {
          crowded = true;
          counts.values().removeIf(other -> other.count.decrementAndGet() <= 0);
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
          crowded = false;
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
        .forEach(
            entry ->
                totals.merge(
                    label(entry.getKey(), entry.getValue().secret),
                    entry.getValue().count.get(),
                    Long::sum));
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
        .filter(
            entry -> entry.getValue().secret && label(entry.getKey(), true).equalsIgnoreCase(label))
        .map(Map.Entry::getKey)
        .findAny();
  }

  private Stream<Map.Entry<String, Tally>> entries() {
    return Stream.concat(current.entrySet().stream(), previous.entrySet().stream());
  }
}
