package dev.limiter.internal.http;

import dev.limiter.internal.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of a rule that selects requests, and what they spend. */
final class Rule {
  /** What a rule may set when it spends another's quota. */
  private static final List<String> SELECTING =
      List.of("quota", "cost", "path", "exclude", "method");

  final Quota quota;
  final long cost;
  final Methods methods;
  final String description;

  /** Null for every path, and empty for none. */
  final @Nullable List<PathPattern> paths;

  private final PathIndex<Rule> excluded = new PathIndex<>();

  Rule(Section settings, Quota quota) {
    for (String setting : settings.names()) {
      if (settings.has("quota") && !SELECTING.contains(setting)) {
        throw settings.invalid(
            setting,
            "this rule spends the quota of " + Text.quote(quota.name) + ", so set it there");
      }
    }
    this.quota = quota;
    this.cost = settings.get("cost", 1L, quota::cost);
    this.methods = settings.get("method", Methods.ALL, Methods::parse);
    this.description = settings.describe();
    this.paths = settings.has("path") ? settings.require("path", Rule::paths) : null;
    for (PathPattern pattern : settings.get("exclude", List.<PathPattern>of(), Rule::patterns)) {
      excluded.add(pattern, this);
    }
    for (String variable : quota.pathVariables()) {
      if (paths == null || paths.stream().anyMatch(path -> path.indexOf(variable) < 0)) {
        throw settings.invalid(
            "path", "each path needs a {" + variable + "} segment, to supply path:" + variable);
      }
    }
  }

  private static List<PathPattern> paths(String list) {
    if (Text.items(list).isEmpty()) {
      throw new IllegalArgumentException("it names no path");
    }
    return patterns(list);
  }

  private static List<PathPattern> patterns(String list) {
    return Text.fold(list).equals("none") ? List.of() : PathPattern.parseAll(list);
  }

  boolean hasExclusions() {
    return !excluded.isEmpty();
  }

  boolean excludes(String path) {
    return hasExclusions() && excluded.find(path) != null;
  }
}
