package dev.limiter.internal.memory;

import dev.limiter.spi.Allowance;
import org.jspecify.annotations.Nullable;

/**
 * A sliding window made of sub-windows that close on a count, not on the clock.
 *
 * <p>A sub-window is (time opened, count), and expires whole, one window after it opened. A charge
 * joins the newest if that opened at this same instant, or if together they hold at most {@code
 * slack = floor(limit × tolerance)}. Otherwise it opens a new one. From this:
 *
 * <ul>
 *   <li>No permit is counted for longer than a window, so a refusal is always deserved.
 *   <li>Only the one sub-window that straddles the window's edge has permits forgotten early, and
 *       it holds at most {@code slack}. So no window admits more than {@code limit + slack}.
 *   <li>Any two neighbours hold more than {@code slack}, so there are at most {@code 2 / tolerance
 *       + 1} sub-windows. A refund or a raised limit can undo that; merging restores it.
 * </ul>
 *
 * <p>With no slack every instant has its own sub-window, which is the sliding log.
 *
 * <p>The newest sub-window, the total and the oldest time are fields here, so most decisions touch
 * no other object, and a quiet key has no other.
 */
final class SlidingWindow extends Counter {
  private long total;
  private long oldestNanos;
  private long newestNanos;
  private long newestCount;
  private @Nullable SubWindows older;

  @Override
  long advance(long nowNanos, Allowance allowance) {
    if (total == 0) {
      return nowNanos;
    }
    if (nowNanos - oldestNanos >= allowance.windowNanos()) {
      expireThrough(nowNanos - allowance.windowNanos());
    }
    return nowNanos - newestNanos < 0 ? newestNanos : nowNanos;
  }

  private void expireThrough(long edgeNanos) {
    if (older == null || newestNanos - edgeNanos <= 0) {
      clear();
      return;
    }
    older.dropThrough(edgeNanos);
    total = older.total() + newestCount;
    oldestNanos = older.isEmpty() ? newestNanos : older.openedNanos(0);
  }

  private void clear() {
    total = 0;
    newestCount = 0;
    older = null;
  }

  @Override
  long used(long nowNanos, Allowance allowance) {
    return total;
  }

  @Override
  long add(long nowNanos, Allowance allowance, long cost) {
    if (total == 0) {
      oldestNanos = nowNanos;
      newestNanos = nowNanos;
    } else if (newestCount + cost > allowance.slack() && nowNanos != newestNanos) {
      closeNewest().merge(allowance.slack());
      newestNanos = nowNanos;
    }
    newestCount += cost;
    total += cost;
    return newestNanos;
  }

  @Override
  long guessNanosWhileFull(long nowNanos, Allowance allowance) {
    return total == allowance.capacity() && nowNanos - newestNanos >= 0
        ? oldestNanos - nowNanos + allowance.windowNanos()
        : 0;
  }

  private SubWindows closeNewest() {
    if (older == null) {
      older = new SubWindows();
    }
    older.append(newestNanos, newestCount);
    newestCount = 0;
    return older;
  }

  @Override
  long nanosUntilUsed(long nowNanos, Allowance allowance, long target) {
    long excess = total - target;
    long openedNanos;
    if (excess == 1 || older == null) {
      openedNanos = oldestNanos;
    } else {
      openedNanos = excess > older.total() ? newestNanos : older.openedNanosOfPermit(excess);
    }
    return openedNanos - nowNanos + allowance.windowNanos();
  }

  /**
   * The receipt is the time of the charge's sub-window. Merging only moves permits to an older
   * time, so they are now in the newest sub-window that is no later, or have expired.
   */
  @Override
  void refund(Allowance allowance, long cost, long receipt) {
    if (total == 0 || older == null) {
      // With one sub-window there is nothing to search, and a quiet key stays one object.
      total -= newestNanos - receipt <= 0 ? Math.min(cost, total) : 0;
      newestCount = total;
      return;
    }
    SubWindows all = closeNewest();
    all.takeBack(receipt, cost);
    if (all.isEmpty()) {
      clear();
      return;
    }
    total = all.total();
    oldestNanos = all.openedNanos(0);
    newestNanos = all.openedNanos(all.size() - 1);
    newestCount = all.removeNewest();
  }

  int subWindowCount() {
    return total == 0 ? 0 : 1 + (older == null ? 0 : older.size());
  }
}
