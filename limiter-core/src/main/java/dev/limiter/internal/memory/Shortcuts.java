package dev.limiter.internal.memory;

import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Leads from a busy key straight to its counter. Through Caffeine that takes two more objects, and
 * with many keys each is a miss in the processor's cache.
 *
 * <p>It is only a hint, with one slot for each hash and no lock. A write that is lost or stale
 * costs a look-up in Caffeine, because a counter knows its own key and whether it was evicted.
 */
final class Shortcuts {
  private static final int SLOT_BITS = 17;
  private static final int MAX_SLOTS = 1 << SLOT_BITS;

  /** A key takes another's slot at one try in this many, so the busier of two mostly holds it. */
  private static final int TRIES_TO_DISPLACE = 64;

  private final LongSupplier keysHeld;
  private @Nullable Counter[] slots = new Counter[1];

  Shortcuts(LongSupplier keysHeld) {
    this.keysHeld = keysHeld;
  }

  @Nullable Counter find(String key) {
    @Nullable Counter[] table = slots;
    Counter counter = table[slot(key, table)];
    if (counter == null || counter.isEvicted()) {
      return null;
    }
    String held = counter.key;
    // Comparing hashes first saves reading a stranger's text.
    return held != null && held.hashCode() == key.hashCode() && held.equals(key) ? counter : null;
  }

  /** Hears of a counter that had to be found the long way. */
  void offer(String key, Counter counter) {
    @Nullable Counter[] table = slots;
    if (table[slot(key, table)] != null) {
      if (ThreadLocalRandom.current().nextInt(TRIES_TO_DISPLACE) != 0) {
        return;
      }
      if (table.length < Math.min(4 * keysHeld.getAsLong(), MAX_SLOTS)) {
        table = new Counter[Math.min(4 * table.length, MAX_SLOTS)];
        slots = table;
      }
    }
    table[slot(key, table)] = counter;
  }

  /** Lets go of an evicted counter. */
  void drop(Counter counter) {
    @Nullable Counter[] table = slots;
    String key = counter.key;
    if (key != null && table[slot(key, table)] == counter) {
      table[slot(key, table)] = null;
    }
  }

  void clear() {
    slots = new Counter[1];
  }

  /** Addresses and numbered keys have hashes that differ little, so multiply to spread them. */
  private static int slot(String key, @Nullable Counter[] table) {
    return ((key.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - SLOT_BITS)) & (table.length - 1);
  }
}
