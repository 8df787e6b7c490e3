package dev.limiter.benchmarks;

import dev.limiter.benchmarks.Jmh.Score;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** The tables that JMH fills. */
final class InMemorySuites {
  private static final List<Integer> KEYS = List.of(1, 100_000);

  private InMemorySuites() {}

  static void core() {
    Table table =
        new Table(
            "Keys | Threads | Outcome | Limiter, M/s | × Bucket4j | × Resilience4j | × Tomcat | Cost ÷ floor | Bytes",
            "%,d | %d | %s | %.1f | %.1f | %.1f | %.1f | %.2f | %.0f");
    for (int keys : KEYS) {
      for (int threads = 1; threads <= 2; threads++) {
        double floor =
            Jmh.run(CoreBenchmark.class, threads, "subject", "floor", "keys", keys).perSecond();
        for (String outcome : List.of("admitted", "refused")) {
          List<Score> scores = new ArrayList<>();
          for (String subject : List.of("limiter", "bucket4j", "resilience4j", "tomcat")) {
            scores.add(
                Jmh.run(
                    CoreBenchmark.class,
                    threads,
                    "subject",
                    subject,
                    "keys",
                    keys,
                    "outcome",
                    outcome));
          }
          Score ours = scores.get(0);
          table.row(
              keys,
              threads,
              outcome,
              ours.millions(),
              ours.perSecond() / scores.get(1).perSecond(),
              ours.perSecond() / scores.get(2).perSecond(),
              ours.perSecond() / scores.get(3).perSecond(),
              floor / ours.perSecond(),
              ours.bytes());
        }
      }
    }
  }

  static void algorithms() {
    Table table =
        new Table(
            "Algorithm | 1 key, ns | ÷ default | 100,000 keys, ns | ÷ default",
            "%s | %.0f | %.2f | %.0f | %.2f");
    relativeRows(
        table,
        CoreBenchmark.class,
        "algorithm",
        "sliding-window",
        "sliding-log",
        "weighted-window",
        "fixed-window",
        "token-bucket",
        "leaky-bucket");
  }

  static void filter() {
    Table table =
        new Table(
            "Keys | Proxy | Outcome | 1 rule, ns | × Bucket4j filter | 10 rules ÷ 1 | 200 rules ÷ 1",
            "%,d | %s | %s | %.0f | %.1f | %.2f | %.2f");
    for (int keys : KEYS) {
      filterRow(table, keys, false, "admitted");
      filterRow(table, keys, true, "admitted");
      filterRow(table, keys, false, "refused");
    }
  }

  private static void filterRow(Table table, int keys, boolean proxied, String outcome) {
    BiFunction<String, Integer, Double> nanos =
        (subject, rules) ->
            Jmh.run(
                    FilterBenchmark.class,
                    1,
                    "subject",
                    subject,
                    "rules",
                    rules,
                    "keys",
                    keys,
                    "proxied",
                    proxied,
                    "outcome",
                    outcome)
                .nanos();
    double one = nanos.apply("limiter", 1);
    table.row(
        keys,
        proxied ? "yes" : "no",
        outcome,
        one,
        nanos.apply("bucket4j", 1) / one,
        nanos.apply("limiter", 10) / one,
        nanos.apply("limiter", 200) / one);
  }

  static void adapters() {
    Table table =
        new Table(
            "Interface | 1 key, ns | ÷ filter | 100,000 keys, ns | ÷ filter",
            "%s | %.0f | %.2f | %.0f | %.2f");
    relativeRows(
        table,
        AdapterBenchmark.class,
        "adapter",
        "filter",
        "feature",
        "annotation",
        "handler",
        "pacer with X-RateLimit",
        "pacer with RateLimit");
  }

  /** Prints each value's cost at both key counts, and its ratio to the first value's. */
  private static void relativeRows(
      Table table, Class<?> benchmark, String parameter, String... values) {
    double[] first = {};
    for (String value : values) {
      double[] nanos =
          KEYS.stream()
              .mapToDouble(keys -> Jmh.run(benchmark, 1, parameter, value, "keys", keys).nanos())
              .toArray();
      first = first.length == 0 ? nanos : first;
      table.row(value, nanos[0], nanos[0] / first[0], nanos[1], nanos[1] / first[1]);
    }
  }

  static void hardInputs() {
    Table crowded =
        new Table(
            "100,000 keys held | Threads | Limiter, M/s | × Bucket4j", "%s | %d | %.1f | %.1f");
    for (String input : List.of("a full cache", "ten times too many keys", "every key new")) {
      for (int threads = 1; threads <= 2; threads++) {
        Score ours = Jmh.run(CrowdedBenchmark.class, threads, "input", input);
        Score peer =
            Jmh.run(CrowdedBenchmark.class, threads, "input", input, "subject", "bucket4j");
        crowded.row(input, threads, ours.millions(), ours.perSecond() / peer.perSecond());
      }
    }
    Table filter =
        new Table("The filter, with | 1 thread, M/s | 2 threads, M/s", "%s | %.1f | %.1f");
    for (String input :
        List.of(
            "plain",
            "API keys",
            "1 KB keys",
            "1,000 plans",
            "IPv6 behind three proxies",
            "a global limit too",
            "two limits on one key",
            "a key in a long query",
            "a rule for POST",
            "every charge refunded",
            "a dry run",
            "an encoded path",
            "wait set")) {
      filter.row(
          input,
          Jmh.run(HardInputBenchmark.class, 1, "input", input).millions(),
          Jmh.run(HardInputBenchmark.class, 2, "input", input).millions());
    }
  }
}
