package dev.limiter.internal.http;

import static java.util.Objects.requireNonNull;

import dev.limiter.http.RuleStats;
import dev.limiter.internal.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The rules in force: those from settings, which can be reloaded, and those that adapters declare.
 */
final class LiveRules {
  private final List<Map.Entry<String, String>> fixedEntries;
  private final Settings atStartUp;
  private final Services services;
  private final Map<String, Quota> declared = new ConcurrentHashMap<>();

  /** Rules that endpoints spend, which a reload must therefore keep. */
  private final Set<String> spent = new HashSet<>();

  private final List<Runnable> watchers = new ArrayList<>();
  private volatile RuleBook book;

  LiveRules(List<Map.Entry<String, String>> fixedEntries, Settings atStartUp, Services services) {
    this.fixedEntries = fixedEntries;
    this.atStartUp = atStartUp;
    this.services = services;
    this.book = new RuleBook(atStartUp, services);
  }

  static Settings merge(
      List<Map.Entry<String, String>> fixedEntries, List<Map.Entry<String, String>> fileEntries) {
    return new Settings(Stream.concat(fixedEntries.stream(), fileEntries.stream()).toList());
  }

  RuleBook book() {
    return book;
  }

  /** Returns the quota that each rule spends, by the rule's name. */
  Map<String, Quota> quotas() {
    Map<String, Quota> quotas = new TreeMap<>(declared);
    book.rules.forEach((name, rule) -> quotas.put(name, rule.quota));
    return quotas;
  }

  synchronized void reload(List<Map.Entry<String, String>> fileEntries) {
    Settings settings = merge(fixedEntries, fileEntries);
    for (String name : Settings.FIXED) {
      if (!Objects.equals(settings.global.text(name), atStartUp.global.text(name))) {
        throw settings.global.invalid(name, "changing it needs a restart");
      }
    }
    RuleBook reloaded = new RuleBook(settings, services);
    if (reloaded.enabled && reloaded.rules.isEmpty() && !book.rules.isEmpty()) {
      throw new IllegalArgumentException("no rule is left; to stop limiting, set enabled = false");
    }
    for (String name : spent) {
      if (!reloaded.rules.containsKey(name)) {
        throw new IllegalArgumentException(
            "rule " + Text.quote(name) + " is gone, but an endpoint spends it");
      }
    }
    declared.keySet().forEach(name -> requireFree(name, reloaded));
    book = reloaded;
    watchers.forEach(Runnable::run);
  }

  /** Tells the watcher once of each rule with a limit, now and as more appear. */
  synchronized void watch(BiConsumer<String, Supplier<RuleStats>> watcher) {
    Set<String> told = new HashSet<>();
    Runnable catchUp =
        () -> {
          for (Quota quota : quotas().values()) {
            if (told.add(quota.name)) {
              watcher.accept(quota.name, quota.monitor::stats);
            }
          }
        };
    catchUp.run();
    watchers.add(catchUp);
  }

  synchronized Endpoint declare(String name, String limit, String key, long cost) {
    requireFree(Settings.checkRuleName(name), book);
    Section settings = new Section("");
    settings.put("limit", "limit", Text.strip(limit));
    settings.put("key", "key", Text.strip(key));
    Quota quota = declared.computeIfAbsent(name, unused -> new Quota(name, settings, services));
    if (!quota.description.equals(settings.describe())) {
      throw new IllegalArgumentException(
          "The name " + Text.quote(name) + " is already declared with " + quota.description);
    }
    watchers.forEach(Runnable::run);
    return endpoint(unused -> quota, quota.cost(Long.toString(cost)));
  }

  synchronized Endpoint spend(String rule, long cost) {
    long checked = RuleBook.find(book.rules, rule, "rule").quota.cost(Long.toString(cost));
    String name = Text.fold(rule);
    spent.add(name);
    return endpoint(current -> requireNonNull(current.rules.get(name)).quota, checked);
  }

  private static Endpoint endpoint(Function<RuleBook, Quota> quota, long cost) {
    return new Endpoint(List.of(new Endpoint.Spending(quota, cost)));
  }

  private static void requireFree(String name, RuleBook book) {
    if (book.rules.containsKey(Text.fold(name))) {
      throw new IllegalArgumentException(
          Text.quote(name) + " names both a rule and an endpoint's limit");
    }
  }
}
