package dev.limiter.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the suites named in its arguments, or all of them. */
public final class Benchmarks {
  private interface Suite {
    void run() throws Exception;
  }

  private Benchmarks() {}

  /** Prints a Markdown table for each suite. */
  public static void main(String[] names) throws Exception {
    Map<String, Suite> suites = new LinkedHashMap<>();
    suites.put("core", InMemorySuites::core);
    suites.put("algorithms", InMemorySuites::algorithms);
    suites.put("memory", Footprint::run);
    suites.put("filter", InMemorySuites::filter);
    suites.put("adapters", InMemorySuites::adapters);
    suites.put("hard-inputs", InMemorySuites::hardInputs);
    suites.put("redis", RedisThroughput::run);
    suites.put("redis-latency", RedisLatency::run);
    suites.put("redis-memory", RedisFootprint::run);
    suites.put("pacer", () -> PacerComparison.main(new String[0]));
    if (!suites.keySet().containsAll(List.of(names))) {
      System.err.println("The suites are " + String.join(", ", suites.keySet()));
      System.exit(2);
    }
    for (String name : names.length == 0 ? suites.keySet() : List.of(names)) {
      System.out.println("\n## " + name);
      requireNonNull(suites.get(name)).run();
    }
  }
}
