package dev.limiter.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

/** One key's pause after a refusal, and its gradual restart. Its {@link Gate} guards it. */
final class Backoff {
  private static final long UNNAMED_PAUSE_NANOS = SECONDS.toNanos(1);
  private static final long LEAST_PAUSE_NANOS = MILLISECONDS.toNanos(100);
  private static final int MAX_DOUBLINGS = 6;

  /** The gaps shrink by a tenth each, so a restart is spread over half a second. */
  private static final long FIRST_GAP_NANOS = MILLISECONDS.toNanos(50);

  private static final long LAST_GAP_NANOS = MILLISECONDS.toNanos(1);

  private final Slowdown slowdown;
  private long refusedAtNanos;
  private long notBeforeNanos;
  private long gapNanos;
  private int refusalsInARow;

  Backoff(Slowdown slowdown, long nowNanos) {
    this.slowdown = slowdown;
    refusedAtNanos = nowNanos;
    notBeforeNanos = nowNanos;
  }

  /** Starts or extends the pause, and returns its length from now. */
  long refused(Feedback refusal, long callStartNanos, long nowNanos) {
    if (refusalsInARow == 0 && refusal.quotas().isEmpty()) {
      slowdown.refused();
    }
    // Calls that were out together are one refusal, not a series.
    if (refusalsInARow == 0 || isNews(callStartNanos)) {
      refusalsInARow = Math.min(refusalsInARow + 1, MAX_DOUBLINGS + 1);
      refusedAtNanos = nowNanos;
    }
    long askedNanos = refusal.pauseNanos();
    long floorNanos = askedNanos > 0 ? LEAST_PAUSE_NANOS : UNNAMED_PAUSE_NANOS;
    long pauseNanos = Math.max(askedNanos, floorNanos << (refusalsInARow - 1));
    notBeforeNanos = nowNanos + Math.max(pauseNanos, waitNanos(nowNanos));
    restartGradually();
    return waitNanos(nowNanos);
  }

  /** Notes an answer that is no refusal, and returns whether it shows that the pause is over. */
  boolean served(long callStartNanos) {
    if (isNews(callStartNanos)) {
      slowdown.served();
      refusalsInARow = 0;
    }
    return refusalsInARow == 0;
  }

  private boolean isNews(long callStartNanos) {
    return callStartNanos - refusedAtNanos > 0;
  }

  void restartGradually() {
    gapNanos = FIRST_GAP_NANOS;
  }

  void callStarted(long nowNanos) {
    long nextNanos = Math.max(gapNanos, slowdown.callStarted(nowNanos));
    notBeforeNanos = nowNanos + Math.max(nextNanos, waitNanos(nowNanos));
    gapNanos = gapNanos > LAST_GAP_NANOS ? gapNanos - gapNanos / 10 : 0;
  }

  long waitNanos(long nowNanos) {
    return Math.max(0, notBeforeNanos - nowNanos);
  }
}
