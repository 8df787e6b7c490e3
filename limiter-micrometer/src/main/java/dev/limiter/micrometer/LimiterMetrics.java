package dev.limiter.micrometer;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.limiter.http.HttpLimiter;
import dev.limiter.http.RuleStats;
import dev.limiter.internal.http.Engine;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * Binds each rule's {@link RuleStats} to meters named {@code limiter.*}. They are tagged by rule
 * and never by key, so their number is bounded. Rules that appear later are bound as they do, and
 * closing the limiter removes its meters.
 */
public final class LimiterMetrics implements MeterBinder {
  private final Engine engine;
  private final Tags commonTags;

  /**
   * Creates a binder.
   *
   * @param tags names and values in turn, to tell several limiters apart in one registry
   */
  public LimiterMetrics(HttpLimiter limiter, String... tags) {
    this.engine = Engine.of(limiter);
    this.commonTags = Tags.of(tags);
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    engine.watchStats(
        (rule, stats) ->
            new RuleMeters(engine, registry, commonTags.and("rule", rule), stats).register());
  }

  private record RuleMeters(
      Engine engine, MeterRegistry registry, Tags tags, Supplier<RuleStats> stats) {
    void register() {
      requests("admitted", RuleStats::admitted);
      requests("refused", RuleStats::refused);
      requests("dry_run_refused", RuleStats::dryRunRefused);
      counter("limiter.waits", "Requests that were delayed", tags, RuleStats::waited);
      counter(
          "limiter.evictions",
          "Keys forgotten with permits in use",
          tags,
          RuleStats::liveKeysEvicted);
      counter(
          "limiter.store.fallbacks",
          "Decisions made by on-store-failure",
          tags,
          RuleStats::fallbackDecisions);
      keepUntilClosed(
          Gauge.builder("limiter.keys", () -> stats.get().keysHeld())
              .description("Keys in memory")
              .tags(tags)
              .register(registry));
      // A meter holds its subject weakly, so the registry stands in for the rule.
      keepUntilClosed(
          FunctionTimer.builder(
                  "limiter.store.latency",
                  registry,
                  unused -> stats.get().storeWaits(),
                  unused -> (double) stats.get().storeWaitNanos(),
                  NANOSECONDS)
              .description("Decisions that waited for Redis")
              .tags(tags)
              .register(registry));
    }

    private void requests(String outcome, ToLongFunction<RuleStats> figure) {
      counter("limiter.requests", "Requests by outcome", tags.and("outcome", outcome), figure);
    }

    private void counter(
        String name, String description, Tags all, ToLongFunction<RuleStats> figure) {
      keepUntilClosed(
          FunctionCounter.builder(
                  name, registry, unused -> (double) figure.applyAsLong(stats.get()))
              .description(description)
              .tags(all)
              .register(registry));
    }

    /** A meter left behind would keep its name from the limiter that replaces this one. */
    private void keepUntilClosed(Meter meter) {
      engine.whenClosed(() -> registry.remove(meter));
    }
  }
}
