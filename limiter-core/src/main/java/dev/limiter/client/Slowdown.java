package dev.limiter.client;

import static java.util.concurrent.TimeUnit.MINUTES;

/**
 * Spaces one key's calls below the configured rate, when a server keeps refusing them and reports
 * no quota to go by. Each refusal widens the gap, and each call narrows it a little. Its {@link
 * Gate} guards it.
 */
final class Slowdown {
  /** Refusals further apart than this many served calls are no pattern. */
  private static final int PATTERN_CALLS = 200;

  private static final int MAX_FACTOR = 32;

  private final long configuredGapNanos;
  private long gapNanos;
  private long lastStartNanos;
  private int servedSinceRefusal = PATTERN_CALLS;

  /** With no configured limit the gap is 0, and it never slows anything. */
  Slowdown(long configuredGapNanos) {
    this.configuredGapNanos = Math.min(configuredGapNanos, MINUTES.toNanos(1));
  }

  /** Notes the first refusal after a served call. */
  void refused() {
    if (servedSinceRefusal < PATTERN_CALLS) {
      long widerNanos = Math.max(2 * configuredGapNanos, gapNanos + gapNanos / 2);
      gapNanos = Math.min(widerNanos, MAX_FACTOR * configuredGapNanos);
    }
    servedSinceRefusal = 0;
  }

  void served() {
    servedSinceRefusal = Math.min(servedSinceRefusal + 1, PATTERN_CALLS);
    gapNanos = gapNanos > configuredGapNanos ? gapNanos - 1 - gapNanos / PATTERN_CALLS : 0;
  }

  /** Returns how long the next call must wait after this one. A long lull ends the slowdown. */
  long callStarted(long nowNanos) {
    if (nowNanos - lastStartNanos > PATTERN_CALLS * gapNanos + MINUTES.toNanos(1)) {
      gapNanos = 0;
    }
    lastStartNanos = nowNanos;
    return gapNanos;
  }
}
