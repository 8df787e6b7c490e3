package dev.limiter.internal.http;

import dev.limiter.internal.BoundLimit;
import dev.limiter.internal.Durations;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Outcome;
import java.lang.invoke.VarHandle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One limit of a rule, with the text that clients see for it. */
final class Policy {
  final BoundLimit limit;
  final String rule;
  final String name;

  /** This limit's item in {@code RateLimit-Policy}. */
  final String description;

  final StatusItem statusItem;
  final List<Policy> alone = List.of(this);
  private byte @Nullable [] problemBody;

  private Policy(BoundLimit limit, String rule, String name) {
    Allowance allowance = limit.allowance();
    this.limit = limit;
    this.rule = rule;
    this.name = name;
    this.description =
        "\"" + name + "\";q=" + allowance.permits() + ";w=" + secondsUp(allowance.windowNanos());
    this.statusItem = new StatusItem(name);
  }

  /** A rule's only limit bears its name; several are told apart by their windows. */
  static Policy[] of(String rule, List<BoundLimit> limits) {
    Policy[] policies = new Policy[limits.size()];
    Map<String, Integer> taken = new HashMap<>();
    for (int i = 0; i < policies.length; i++) {
      BoundLimit limit = limits.get(i);
      String name =
          policies.length == 1
              ? rule
              : rule + "-" + Durations.format(limit.allowance().limit().window());
      int nth = taken.merge(name, 1, Integer::sum);
      policies[i] = new Policy(limit, rule, nth == 1 ? name : name + "-" + nth);
    }
    return policies;
  }

  static void addCharges(Policy[] policies, String key, long cost, List<Charge> charges) {
    for (Policy policy : policies) {
      charges.add(policy.limit.charge(key, cost));
    }
  }

  /** Returns this limit's item in {@code RateLimit}. */
  String status(Outcome outcome) {
    return statusItem.format(outcome.remaining(), resetSeconds(outcome));
  }

  /** Returns the body of a refusal by this limit alone. */
  byte[] problemBody() {
    byte[] body = problemBody;
    if (body == null) {
      body = Problems.quotaExceeded(List.of(name), true);
      VarHandle.releaseFence();
      problemBody = body;
    }
    return body;
  }

  static long resetSeconds(Outcome outcome) {
    return secondsUp(resetNanos(outcome));
  }

  static long resetNanos(Outcome outcome) {
    return outcome.waitNanos() == Outcome.NEVER
        ? outcome.allowance().windowNanos()
        : outcome.waitNanos();
  }

  static long secondsUp(long nanos) {
    return (nanos + 999_999_999) / 1_000_000_000;
  }
}
