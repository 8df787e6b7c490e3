package dev.limiter.internal.http;

import dev.limiter.http.RefusalEvent;
import dev.limiter.http.RuleStats;
import dev.limiter.internal.BoundLimit;
import dev.limiter.internal.Text;
import dev.limiter.internal.Throttle;
import dev.limiter.spi.Counters;
import dev.limiter.spi.Outcome;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/** Counts and reports what one rule does. */
final class RuleMonitor {
  private static final Logger LOG = System.getLogger("dev.limiter.refusals");

  final TopKeys mostRefused;

  private final String rule;
  private final LongSupplier epochNanos;
  private final Hooks hooks;
  private final Throttle refusalLog;
  private final Set<Counters> counters = ConcurrentHashMap.newKeySet();
  private final LongAdder admitted = new LongAdder();
  private final LongAdder refused = new LongAdder();
  private final LongAdder dryRunRefused = new LongAdder();
  private final LongAdder waited = new LongAdder();
  private final AtomicLong loggedRefusals = new AtomicLong();

  RuleMonitor(String rule, LongSupplier epochNanos, Hooks hooks) {
    this.rule = rule;
    this.epochNanos = epochNanos;
    this.hooks = hooks;
    this.refusalLog = new Throttle(epochNanos.getAsLong());
    this.mostRefused = new TopKeys(epochNanos.getAsLong());
  }

  void watch(List<BoundLimit> limits) {
    limits.forEach(limit -> counters.add(limit.counters()));
  }

  /** Counts a claim that the store has answered. */
  void record(Claim claim, List<Outcome> outcomes, boolean wasAdmitted) {
    if (!wasAdmitted) {
      recordRefusal(claim, outcomes);
    } else if (!claim.topsUp) {
      admitted.increment();
    }
  }

  void recordWait() {
    waited.increment();
  }

  private void recordRefusal(Claim claim, List<Outcome> outcomes) {
    if (Outcome.allAllow(outcomes)) {
      return; // Another rule refused.
    }
    boolean dryRun = claim.quota.dryRun;
    (dryRun ? dryRunRefused : refused).increment();
    Outcome tightest =
        outcomes.size() == 1 ? outcomes.get(0) : Collections.min(outcomes, Outcome.TIGHTEST_FIRST);
    if (tightest.status() == Outcome.Status.UNAVAILABLE) {
      return; // The store has logged it, and the client is not to blame.
    }
    long nowNanos = epochNanos.getAsLong();
    mostRefused.add(claim.key, claim.hasSecretKey(), nowNanos);
    boolean logs = refusalLog.tryPass(nowNanos);
    if (logs || !hooks.listeners.isEmpty()) {
      String label = TopKeys.label(claim.key, claim.hasSecretKey());
      Duration retryAfter = Duration.ofNanos(tightest.waitNanos());
      report(new RefusalEvent(rule, label, tightest.allowance().limit(), retryAfter, dryRun), logs);
    }
  }

  private void report(RefusalEvent event, boolean logs) {
    if (logs) {
      long total = refused.sum() + dryRunRefused.sum();
      LOG.log(
          Level.INFO,
          "Rule %s %s %s, over %s; %s since the last such line"
              .formatted(
                  Text.quote(rule),
                  event.dryRun() ? "would refuse" : "refused",
                  Text.quote(event.key()),
                  event.limit(),
                  total - loggedRefusals.getAndSet(total)));
    }
    hooks.listeners.forEach(listener -> hooks.run("refusal listener", listener, event));
  }

  RuleStats stats() {
    Counters.Stats held =
        counters.stream()
            .map(Counters::stats)
            .reduce(new Counters.Stats(0, 0, 0, 0, 0), Counters.Stats::plus);
    return new RuleStats(
        admitted.sum(),
        refused.sum(),
        dryRunRefused.sum(),
        waited.sum(),
        held.keysHeld(),
        held.liveKeysEvicted(),
        held.fallbackDecisions(),
        held.storeWaits(),
        held.storeWaitNanos());
  }
}
