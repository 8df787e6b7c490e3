package dev.limiter.client;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.limiter.Limit;
import dev.limiter.internal.BoundLimit;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Outcome;
import dev.limiter.spi.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** All that a pacer keeps in the store, and so shares with other nodes: its limits and pauses. */
final class OwnLimits {
  /**
   * A pause is a bucket that drains a unit each microsecond. Calls alone never fill it; overfilling
   * it stops every node for a chosen time.
   */
  private static final Limit PAUSE = Limit.tokenBucket(1000, Duration.ofMillis(1), 1_000_000);

  private final Store store;
  private final List<OwnLimit> limits = new ArrayList<>();
  private final BoundLimit pause;

  /** The bucket that a server's report of its level is taken to mean. */
  private final @Nullable OwnLimit smallestBucket;

  OwnLimits(Store store, String name, List<Limit> configured, long maxKeys) {
    this.store = store;
    List<Limit> counted = configured.stream().map(OwnLimit::counted).toList();
    List<BoundLimit> bound = BoundLimit.bindAll(store, "pacer " + name, counted, maxKeys);
    for (int i = 0; i < bound.size(); i++) {
      limits.add(new OwnLimit(store, configured.get(i), bound.get(i)));
    }
    pause = BoundLimit.bindAll(store, "pause " + name, List.of(PAUSE), maxKeys).get(0);
    smallestBucket =
        limits.stream()
            .filter(OwnLimit::isBucket)
            .min(Comparator.comparingLong(OwnLimit::burst))
            .orElse(null);
  }

  boolean isEmpty() {
    return limits.isEmpty();
  }

  long smallestBucket() {
    return smallestBucket == null ? Long.MAX_VALUE : smallestBucket.burst();
  }

  /** Returns the gap between calls at the fastest configured rate, or 0. */
  long nanosPerCall() {
    return limits.stream().mapToLong(OwnLimit::nanosPerCall).min().orElse(0);
  }

  /** Returns one call's charge to each limit, and last to the pause. */
  List<Charge> charges(String key) {
    List<Charge> charges = new ArrayList<>(limits.size() + 1);
    limits.forEach(limit -> charges.add(limit.charge(key)));
    charges.add(pause.charge(key, 1));
    return charges;
  }

  static boolean isPaused(List<Outcome> outcomes) {
    return outcomes.get(outcomes.size() - 1).status() == Outcome.Status.EXCEEDS;
  }

  /** Stops every node, and takes the server's word that the bucket is full if it can mean that. */
  void pause(String key, long pauseNanos, int status) {
    long units = PAUSE.burst() + NANOSECONDS.toMicros(pauseNanos);
    pause.counters().raiseUsage(key, pause.allowance(), units);
    // A pause far shorter than the bucket takes to drain one call is about some other limit.
    if (smallestBucket != null
        && status < 500
        && pauseNanos >= smallestBucket.nanosPerCall() / 10) {
      smallestBucket.raiseTo(key, smallestBucket.burst());
    }
  }

  void redate(String key, Turn turn, long nowNanos) {
    long callsInFlight = smallestBucket == null ? 0 : turn.gate.recentCalls();
    for (int i = 0; i < Math.min(limits.size(), turn.receipts.size()); i++) {
      Outcome receipt = turn.receipts.get(i);
      if (receipt.status() == Outcome.Status.FITS) {
        limits.get(i).redate(key, receipt, nowNanos - turn.startNanos, callsInFlight);
      }
    }
  }

  /** Tells every node of a bucket's reported level. */
  void recordLevel(String key, QuotaReport report) {
    if (report.leaks() && smallestBucket != null) {
      long room = report.remaining() - LearnedQuota.reserve(report.size());
      smallestBucket.raiseTo(key, smallestBucket.burst() - room);
    }
  }

  /** Puts the configured drain in place of the assumed one. */
  QuotaReport atOwnRate(QuotaReport report) {
    return report.leaks() && smallestBucket != null
        ? report.withResetNanos(smallestBucket.nanosPerCall())
        : report;
  }

  /**
   * Returns whether a report only echoes our own calls. If so the limits pace better than the
   * report, whose times are whole seconds.
   */
  boolean explain(QuotaReport report, long ownRemaining) {
    return !report.leaks()
        && report.remaining() >= ownRemaining
        && limits.stream().anyMatch(limit -> limit.resembles(report));
  }

  /** Finds the lesser of the calls left at a turn and now. Asks the store only if it matters. */
  CompletableFuture<Long> leastRemaining(String key, Turn turn, List<QuotaReport> reports) {
    long atTurn = callsLeft(turn.receipts);
    if (reports.stream().noneMatch(report -> explain(report, 0) && !explain(report, atTurn))) {
      return completedFuture(atTurn);
    }
    return store.peekAll(charges(key)).thenApply(now -> Math.min(atTurn, callsLeft(now)));
  }

  private long callsLeft(List<Outcome> outcomes) {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < Math.min(limits.size(), outcomes.size()); i++) {
      least = Math.min(least, limits.get(i).callsLeft(outcomes.get(i)));
    }
    return least;
  }
}
