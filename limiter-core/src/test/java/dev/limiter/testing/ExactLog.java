package dev.limiter.testing;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Every admitted permit and its time: the truth that the promises are checked against. */
public final class ExactLog {
  /** A charge that can be refunded. */
  public static final class Entry {
    private final long nanos;
    private long cost;

    private Entry(long nanos, long cost) {
      this.nanos = nanos;
      this.cost = cost;
    }

    public void refund() {
      cost = 0;
    }
  }

  private final long windowNanos;
  private final List<Entry> entries = new ArrayList<>();

  public ExactLog(Duration window) {
    this.windowNanos = window.toNanos();
  }

  /** Times must not go back. */
  public Entry add(long nanos, long cost) {
    Entry entry = new Entry(nanos, cost);
    entries.add(entry);
    return entry;
  }

  /** Returns the permits in the window that ends now. */
  public long used(long nowNanos) {
    long used = 0;
    for (int i = entries.size() - 1; i >= 0 && nowNanos - entries.get(i).nanos < windowNanos; i--) {
      used += entries.get(i).cost;
    }
    return used;
  }

  /** Returns the most permits in any span of one window. */
  public long busiestSpan() {
    long most = 0;
    long inSpan = 0;
    int first = 0;
    for (Entry entry : entries) {
      inSpan += entry.cost;
      while (entry.nanos - entries.get(first).nanos >= windowNanos) {
        inSpan -= entries.get(first++).cost;
      }
      most = Math.max(most, inSpan);
    }
    return most;
  }

  public long total() {
    return entries.stream().mapToLong(entry -> entry.cost).sum();
  }
}
