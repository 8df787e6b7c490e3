package dev.limiter.internal.http;

import dev.limiter.http.RequestView;
import dev.limiter.internal.Durations;
import dev.limiter.internal.Text;
import dev.limiter.internal.WaitingRoom;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of a rule that counts: whose requests, against which limits, and on what terms. */
final class Quota {
  /** Equal for two quotas that would charge a request to the same counters in the same way. */
  private record Identity(Object store, String rule, String settings) {}

  final String name;
  final String description;
  final Plans plans;
  final RuleMonitor monitor;
  final WaitingRoom waitingRoom;
  final KeySource keySource;
  final boolean dryRun;
  final long maxWaitNanos;
  final boolean readsForm;

  /** Null if every status counts. */
  final @Nullable Statuses countedStatuses;

  private final Identity identity;
  private final @Nullable Function<RequestView, @Nullable String> keyFunction;
  private final Hooks hooks;

  Quota(String name, Section settings, Services services) {
    this.name = name;
    this.description = settings.describe();
    this.identity = new Identity(services.storeIdentity, name, description);
    this.hooks = services.hooks;
    this.keyFunction = hooks.keyFunctions.get(name);
    if (keyFunction != null && settings.has("key")) {
      throw settings.invalid("key", "the rule also has a key function");
    }
    this.keySource = settings.get("key", KeySource.IP, KeySource::parse);
    this.plans = new Plans(name, settings, services);
    this.monitor = services.monitor(name);
    this.waitingRoom = services.waitingRoom;
    this.dryRun = settings.get("dry-run", false, Section::flag);
    this.maxWaitNanos = settings.get("wait", Duration.ZERO, Durations::parse).toNanos();
    Statuses statuses = settings.get("count-statuses", Statuses.ALL, Statuses::parse);
    this.countedStatuses = statuses.isAll() ? null : statuses;
    this.readsForm = sources().anyMatch(KeySource::readsForm);
  }

  private Stream<KeySource> sources() {
    return Stream.concat(Stream.of(keySource), Stream.ofNullable(plans.source()));
  }

  List<String> pathVariables() {
    return sources().flatMap(source -> source.pathVariables().stream()).toList();
  }

  boolean isKeyedByAddress() {
    return keyFunction == null && keySource.readsAddress();
  }

  boolean hasSecretKeys() {
    return keyFunction != null || !keySource.isPublic();
  }

  boolean isSameAs(Quota other) {
    // Within one limiter the name is enough, even across a reload.
    return monitor == other.monitor || identity.equals(other.identity);
  }

  /** Reads a cost, which some plan must be able to afford. */
  long cost(String text) {
    long cost = Section.number(text, 1, Long.MAX_VALUE);
    if (cost > plans.largestCost()) {
      throw new IllegalArgumentException(
          "a cost of "
              + cost
              + " is above the limit of rule "
              + Text.quote(name)
              + ", so every request would be refused");
    }
    return cost;
  }

  /** Fills in the claim's key and limits. */
  void resolve(Claim claim, RequestFacts facts, boolean preflight) {
    String key =
        keyFunction == null
            ? keySource.read(facts, claim)
            : KeySource.clean(hooks.call("key function", keyFunction, facts.request));
    if (key == null) {
      Policy[] policies = preflight ? plans.anonymousPreflight : plans.anonymous;
      claim.resolve(policies.length == 0 ? "" : facts.address(), true, policies);
    } else {
      claim.resolve(key, false, preflight ? plans.preflight : plans.forRequest(key, facts, claim));
    }
  }

  /** Returns the key that a request would have, for a key that an operator typed. */
  String normalize(String typed, ClientAddresses addresses) {
    return keyFunction != null ? Text.strip(typed) : keySource.normalize(typed, addresses);
  }
}
