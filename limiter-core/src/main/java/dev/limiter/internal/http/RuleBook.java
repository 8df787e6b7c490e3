package dev.limiter.internal.http;

import dev.limiter.internal.Text;
import dev.limiter.internal.WaitingRoom;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that a reload can change. It is not modified once built. */
final class RuleBook {
  private static final int DEFAULT_MAX_WAITING_THREADS = 50;

  final boolean enabled;
  final ClientAddresses addresses;
  final QuotaHeaders headers;
  final int maxWaitingThreads;
  final int maxAsyncWaiters;

  /** Every rule, by name. Those that spend another's quota lead to that quota. */
  final Map<String, Rule> rules = new TreeMap<>();

  final boolean readsForm;
  private final Rule[] everywhere;
  private final PathIndex<Rule> byPath = new PathIndex<>();
  private final boolean needsPath;

  RuleBook(Settings settings, Services services) {
    Section global = settings.global;
    enabled = global.get("enabled", true, Section::flag);
    addresses = new ClientAddresses(global, services.warnedOfProxy);
    headers = global.get("headers", QuotaHeaders.IETF, QuotaHeaders::parse);
    Function<String, Integer> count = text -> (int) Section.number(text, 0, Integer.MAX_VALUE);
    maxWaitingThreads = global.get("max-waiters", DEFAULT_MAX_WAITING_THREADS, count);
    maxAsyncWaiters = global.get("max-waiters", WaitingRoom.DEFAULT_MAX_WAITERS, count);

    Map<String, Quota> quotas = new TreeMap<>();
    settings.rules.forEach(
        (name, section) -> {
          if (!section.has("quota")) {
            quotas.put(name, new Quota(name, section, services));
          }
        });
    settings.rules.forEach(
        (name, section) -> {
          Function<String, Quota> byName = text -> find(quotas, text, "rule with a limit");
          Quota quota =
              section.has("quota") ? section.require("quota", byName) : byName.apply(name);
          rules.put(name, new Rule(section, quota));
        });
    Stream.of(services.hooks.keyFunctions, services.hooks.planFunctions)
        .flatMap(functions -> functions.keySet().stream())
        .forEach(name -> find(quotas, name, "rule for the key or plan function"));

    for (Rule rule : rules.values()) {
      if (rule.paths != null) {
        rule.paths.forEach(pattern -> byPath.add(pattern, rule));
      }
    }
    everywhere = rules.values().stream().filter(rule -> rule.paths == null).toArray(Rule[]::new);
    needsPath = !byPath.isEmpty() || Stream.of(everywhere).anyMatch(Rule::hasExclusions);
    readsForm = quotas.values().stream().anyMatch(quota -> quota.readsForm);
  }

  static <T> T find(Map<String, T> byName, String name, String what) {
    T found = byName.get(byName.containsKey(name) ? name : Text.fold(name));
    if (found == null) {
      throw new IllegalArgumentException(
          "There is no "
              + what
              + " named "
              + Text.quote(name)
              + Text.suggestion(name, byName.keySet()));
    }
    return found;
  }

  /** Returns a claim on the quota of each rule that matches, or null if none does. */
  @Nullable Claim match(ServerRequest request) {
    if (!needsPath) {
      return matchEverywhere(request, "", null);
    }
    Claim claims = null;
    List<String> paths = RequestPaths.of(request);
    for (int i = 0; i < paths.size(); i++) {
      String path = paths.get(i);
      claims = matchEverywhere(request, path, claims);
      for (PathIndex.Match<Rule> match = byPath.find(path); match != null; match = match.next()) {
        claims = claim(match.value(), request, match.pattern(), path, claims);
      }
    }
    return claims;
  }

  private @Nullable Claim matchEverywhere(
      ServerRequest request, String path, @Nullable Claim claims) {
    for (Rule rule : everywhere) {
      claims = claim(rule, request, null, path, claims);
    }
    return claims;
  }

  private static @Nullable Claim claim(
      Rule rule,
      ServerRequest request,
      @Nullable PathPattern pattern,
      String path,
      @Nullable Claim claims) {
    if (!rule.methods.match(request) || rule.excludes(path)) {
      return claims;
    }
    return Claim.add(
        claims, new Claim(rule.quota, rule.cost, pattern, path, rule.methods.namesOptions()));
  }
}
