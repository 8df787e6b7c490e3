package dev.limiter.client;

import static java.util.concurrent.TimeUnit.MINUTES;

import java.util.ArrayList;
import java.util.List;

/**
 * This node's view of one of the server's quotas, built from answers that may come in any order.
 * Its {@link Gate} guards it.
 *
 * <p>Of the calls that have ended, the last to reach the server counted all the others. It may be
 * any that had not ended when the latest of them began, so the view is the lowest of those reports.
 */
final class LearnedQuota {
  /** How long a view outlives its reset. */
  private static final long MEMORY_NANOS = MINUTES.toNanos(1);

  /** How long a sign of other spenders is believed. */
  private static final long SHARED_NANOS = MINUTES.toNanos(10);

  private static final int MAX_RESERVE = 5;

  private record Sighting(long endOrder, long remaining, long resetAtNanos) {}

  /** The reports that may be the last. Each is later and higher than the one before it. */
  private final List<Sighting> sightings = new ArrayList<>(2);

  private final boolean leaks;
  private long largestSize;
  private long bindsUntilNanos;
  private long sharedUntilNanos;

  /** Resets in a row that brought no more than the reserve. */
  private int leanResets;

  LearnedQuota(QuotaReport first, long nowNanos) {
    leaks = first.leaks();
    bindsUntilNanos = nowNanos;
    sharedUntilNanos = nowNanos;
    sightings.add(new Sighting(-1, first.remaining(), nowNanos));
  }

  /** Returns the calls to leave unspent, for those that others make before we hear of them. */
  static long reserve(long size) {
    return Math.min(MAX_RESERVE, size / 8);
  }

  /**
   * Takes in an answer.
   *
   * @param endOrder how many of the key's calls have ended before this one
   * @param inFlight other calls still out, which the report may have counted
   */
  void update(QuotaReport report, Turn turn, long endOrder, int inFlight, long nowNanos) {
    long reported = report.remaining();
    largestSize = report.size() > 0 ? report.size() : Math.max(largestSize, reported + 1);
    if (reported < lowest().remaining - 1 - inFlight) {
      sharedUntilNanos = nowNanos + SHARED_NANOS;
    }
    long lacking = Math.max(0, reserveAt(nowNanos) + 1 - reported);
    if (lacking == 0) {
      leanResets = 0;
    } else if (!hasRoom(0, nowNanos) && nanosUntilReset(nowNanos) == 0) {
      leanResets = Math.min(leanResets + 1, MAX_RESERVE);
    }
    // If a reset brings one call at a time, it takes several to rebuild the reserve.
    long resets = leaks ? lacking : Math.max(1, Math.min(lacking, 1 + leanResets));
    long resetAtNanos =
        nowNanos + Math.min(resets * report.resetNanos(), HeaderTimes.LONGEST_WAIT_NANOS);

    sightings.removeIf(old -> old.endOrder < turn.endedBefore || old.remaining > reported);
    int last = sightings.size() - 1;
    if (last >= 0 && sightings.get(last).remaining == reported) {
      resetAtNanos += Math.max(0, sightings.remove(last).resetAtNanos - resetAtNanos);
    }
    sightings.add(new Sighting(endOrder, reported, resetAtNanos));
  }

  /** Enforces the view, which shows more than the configured limits know. */
  void bind() {
    bindsUntilNanos = sightings.get(sightings.size() - 1).resetAtNanos + MEMORY_NANOS;
  }

  /** A refusal shows that someone else is spending, and its pause overrules the reset. */
  void refused(long pauseEndNanos) {
    sightings.replaceAll(old -> new Sighting(old.endOrder, old.remaining, pauseEndNanos));
    sharedUntilNanos = pauseEndNanos + SHARED_NANOS;
    bind();
  }

  /** Counts a call that ended with no word of this quota. */
  void spend() {
    sightings.replaceAll(old -> new Sighting(old.endOrder, old.remaining - 1, old.resetAtNanos));
  }

  boolean binds(long nowNanos) {
    return nowNanos - bindsUntilNanos < 0;
  }

  boolean hasRoom(int inFlight, long nowNanos) {
    if (!binds(nowNanos)) {
      return true;
    }
    long room = lowest().remaining - reserveAt(nowNanos);
    if (leaks || !isShared(nowNanos)) {
      return room > inFlight;
    }
    // Others may match each call in flight, and have made an old report worthless.
    return room > 2L * inFlight && (inFlight == 0 || nanosUntilReset(nowNanos) > 0);
  }

  long nanosUntilReset(long nowNanos) {
    return Math.max(0, lowest().resetAtNanos - nowNanos);
  }

  boolean isForgotten(long nowNanos) {
    return nowNanos - lowest().resetAtNanos > MEMORY_NANOS;
  }

  private long reserveAt(long nowNanos) {
    return leaks || isShared(nowNanos) ? reserve(largestSize) : 0;
  }

  private boolean isShared(long nowNanos) {
    return nowNanos - sharedUntilNanos < 0;
  }

  private Sighting lowest() {
    return sightings.get(0);
  }
}
