package dev.limiter.internal.memory;

/**
 * A ring of sub-windows, oldest first, none of them empty.
 *
 * <p>Each holds a running total instead of its own count, so that expiry and waits are searches,
 * not walks, however long a log grows.
 */
final class SubWindows {
  private static final int MIN_SLOTS = 4;

  /** Pairs of (time opened, running total). The number of pairs is a power of two. */
  private long[] ring = new long[2 * MIN_SLOTS];

  private int head;
  private int size;

  /** The running total just before the oldest sub-window. */
  private long base;

  /** No two neighbours together hold this many or fewer. */
  private long mergedUpTo;

  boolean isEmpty() {
    return size == 0;
  }

  int size() {
    return size;
  }

  long total() {
    return runningTotal(size - 1) - base;
  }

  long openedNanos(int index) {
    return ring[slot(index)];
  }

  void append(long openedNanos, long count) {
    if (2 * size == ring.length) {
      resize(2 * size);
    }
    set(size, openedNanos, runningTotal(size - 1) + count);
    size++;
  }

  /** Returns the count of the sub-window it removes. */
  long removeNewest() {
    size--;
    return count(size);
  }

  /** Drops the sub-windows that opened at or before the edge. */
  void dropThrough(long edgeNanos) {
    int expired = countAtMost(0, edgeNanos);
    base = runningTotal(expired - 1);
    head = slot(expired);
    size -= expired;
    if (ring.length > 256 && size < ring.length / 16) {
      resize(Math.max(MIN_SLOTS, 4 * Integer.highestOneBit(size)));
    }
  }

  /** Returns when the sub-window opened that holds the nth oldest permit, counting from 1. */
  long openedNanosOfPermit(long nth) {
    return openedNanos(countAtMost(1, base + nth - 1));
  }

  /** Takes up to {@code cost} from the newest sub-window that opened no later than the receipt. */
  void takeBack(long receiptNanos, long cost) {
    int index = countAtMost(0, receiptNanos) - 1;
    if (index < 0) {
      return;
    }
    long taken = Math.min(cost, count(index));
    int dropped = taken == count(index) ? 1 : 0;
    size -= dropped;
    for (int i = index; i < size; i++) {
      set(i, openedNanos(i + dropped), runningTotal(i + dropped) - taken);
    }
    mergedUpTo = 0;
  }

  /** Merges neighbours that together hold at most {@code slack}, under the older time. */
  void merge(long slack) {
    if (slack > mergedUpTo && slack > 1) {
      int last = 0;
      for (int i = 1; i < size; i++) {
        boolean joins = runningTotal(i) - runningTotal(last - 1) <= slack;
        last += joins ? 0 : 1;
        set(last, openedNanos(joins ? last : i), runningTotal(i));
      }
      size = last + 1;
    }
    mergedUpTo = slack;
  }

  /** Counts the pairs whose field is at most the bound. It gallops: the answer is usually small. */
  private int countAtMost(int field, long bound) {
    int low = 0;
    int high = 0;
    while (high < size && ring[slot(high) + field] - bound <= 0) {
      low = high + 1;
      high = 2 * high + 1;
    }
    high = Math.min(high, size);
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (ring[slot(middle) + field] - bound <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private long count(int index) {
    return runningTotal(index) - runningTotal(index - 1);
  }

  private long runningTotal(int index) {
    return index < 0 ? base : ring[slot(index) + 1];
  }

  private void set(int index, long openedNanos, long runningTotal) {
    ring[slot(index)] = openedNanos;
    ring[slot(index) + 1] = runningTotal;
  }

  private int slot(int index) {
    return (head + 2 * index) & (ring.length - 1);
  }

  private void resize(int slots) {
    long[] resized = new long[2 * slots];
    int beforeWrap = Math.min(2 * size, ring.length - head);
    System.arraycopy(ring, head, resized, 0, beforeWrap);
    System.arraycopy(ring, 0, resized, beforeWrap, 2 * size - beforeWrap);
    ring = resized;
    head = 0;
  }
}
