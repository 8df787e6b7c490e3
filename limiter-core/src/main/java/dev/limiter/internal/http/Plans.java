package dev.limiter.internal.http;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.limiter.Limit;
import dev.limiter.internal.BoundLimit;
import dev.limiter.internal.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The limits of one rule, and which of them hold for a request. No limits means unlimited. */
final class Plans {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Named(String name, List<Limit> limits, Policy[] policies) {}

  final Policy[] standard;

  /** For requests that lack the key. */
  final Policy[] anonymous;

  /** A preflight shows no credentials, so it gets the most generous plan known, counted apart. */
  volatile Policy[] preflight = {};

  volatile Policy[] anonymousPreflight = {};
  private double preflightRate;

  private final String rule;
  private final Services services;
  private final @Nullable KeySource from;
  private final boolean fromRole;
  private final Map<String, Named> byName = new HashMap<>();
  private final List<Named> mostGenerousFirst = new ArrayList<>();
  private final @Nullable Function<String, @Nullable List<Limit>> function;
  private final Cache<List<Limit>, Policy[]> fromFunction =
      Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();
  private final long largestCost;

  Plans(String rule, Section settings, Services services) {
    this.rule = rule;
    this.services = services;
    this.function = services.hooks.planFunctions.get(rule);
    this.fromRole = "role".equalsIgnoreCase(settings.text("plan-from"));
    this.from =
        fromRole || !settings.has("plan-from")
            ? null
            : settings.require("plan-from", KeySource::parse);
    if (settings.has("plan-from") == settings.planNames().isEmpty()) {
      throw settings.invalid("plan-from", "it goes together with at least one plan.NAME setting");
    }

    List<Limit> standardLimits = settings.require("limit", Plans::limits);
    List<Limit> anonymousLimits = settings.get("anonymous", standardLimits, Plans::limits);
    List<List<Limit>> all = new ArrayList<>(List.of(standardLimits, anonymousLimits));
    for (String name : settings.planNames()) {
      List<Limit> limits = settings.require("plan." + name, Plans::limits);
      Named plan = new Named(name, limits, bind("", limits));
      byName.put(name.toLowerCase(Locale.ROOT), plan);
      mostGenerousFirst.add(plan);
      all.add(limits);
    }
    mostGenerousFirst.sort(Comparator.comparingDouble(plan -> -rate(plan.limits)));
    all.forEach(this::offerToPreflights);
    if (preflight.length == 0) {
      throw settings.invalid("limit", "a rule must limit someone");
    }

    standard = bind("", standardLimits);
    anonymous = bind(" anonymous", anonymousLimits);
    largestCost =
        function != null
            ? Long.MAX_VALUE
            : all.stream().mapToLong(Plans::burst).max().orElseThrow();
  }

  private synchronized void offerToPreflights(List<Limit> limits) {
    if (!limits.isEmpty() && rate(limits) > preflightRate) {
      preflightRate = rate(limits);
      preflight = bind(" preflight", limits);
      anonymousPreflight = bind(" anonymous preflight", limits);
    }
  }

  private static List<Limit> limits(String text) {
    return Text.fold(text).equals("unlimited") ? List.of() : Limit.parseAll(text);
  }

  private static double rate(List<Limit> limits) {
    return limits.stream()
        .mapToDouble(limit -> (double) limit.permits() / limit.window().toMillis())
        .min()
        .orElse(Double.POSITIVE_INFINITY);
  }

  private static long burst(List<Limit> limits) {
    return limits.stream().mapToLong(Limit::burst).min().orElse(Long.MAX_VALUE);
  }

  /** Rule names hold no spaces, so a suffix that starts with one is a key space of its own. */
  private Policy[] bind(String space, List<Limit> limits) {
    List<BoundLimit> bound =
        BoundLimit.bindAll(services.store, rule + space, limits, services.maxKeys);
    services.monitor(rule).watch(bound);
    return Policy.of(rule, bound);
  }

  /** Returns the highest cost that any plan could ever admit. */
  long largestCost() {
    return largestCost;
  }

  @Nullable KeySource source() {
    return from;
  }

  Policy[] forRequest(String key, RequestFacts facts, Claim claim) {
    Policy[] chosen = fromFunction(key);
    if (chosen != null) {
      return chosen;
    }
    String name = from == null ? null : from.read(facts, claim);
    Named plan = name != null ? byName.get(name.toLowerCase(Locale.ROOT)) : null;
    plan = fromRole ? byRole(facts.request) : plan;
    return plan == null ? standard : plan.policies;
  }

  /** Returns the plans that a key might be on, when there is no request to tell. */
  Map<String, Policy[]> candidates(String key) {
    Policy[] chosen = fromFunction(key);
    Map<String, Policy[]> candidates = new LinkedHashMap<>();
    candidates.put("limit", chosen != null ? chosen : standard);
    mostGenerousFirst.forEach(plan -> candidates.put("plan." + plan.name, plan.policies));
    return candidates;
  }

  private Policy @Nullable [] fromFunction(String key) {
    List<Limit> limits =
        function == null ? null : services.hooks.call("plan function", function, key);
    return limits == null ? null : fromFunction.get(List.copyOf(limits), this::bindFromFunction);
  }

  private Policy[] bindFromFunction(List<Limit> limits) {
    offerToPreflights(limits);
    return bind("", limits);
  }

  private @Nullable Named byRole(ServerRequest request) {
    for (Named plan : mostGenerousFirst) {
      if (request.hasRole(plan.name)
          || request.hasRole(plan.name.toLowerCase(Locale.ROOT))
          || request.hasRole(plan.name.toUpperCase(Locale.ROOT))) {
        return plan;
      }
    }
    return null;
  }
}
