package dev.limiter.benchmarks;

import dev.limiter.benchmarks.Jmh.Case;
import dev.limiter.benchmarks.Jmh.Score;
import java.util.List;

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
        for (String outcome : List.of("admitted", "refused")) {
          List<Score> scores =
              Jmh.compare(
                  new Case(CoreBenchmark.class, threads, "keys", keys, "outcome", outcome)
                      .withEach(
                          "subject",
                          List.of("limiter", "bucket4j", "resilience4j", "tomcat", "floor")));
          Score ours = scores.get(0);
          table.row(
              keys,
              threads,
              outcome,
              ours.millions(),
              ours.perSecond() / scores.get(1).perSecond(),
              ours.perSecond() / scores.get(2).perSecond(),
              ours.perSecond() / scores.get(3).perSecond(),
              scores.get(4).perSecond() / ours.perSecond(),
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
    Case ours =
        new Case(FilterBenchmark.class, 1, "keys", keys, "proxied", proxied, "outcome", outcome);
    List<Score> scores =
        Jmh.compare(
            List.of(
                ours,
                ours.with("subject", "bucket4j"),
                ours.with("rules", 10),
                ours.with("rules", 200)));
    double one = scores.get(0).nanos();
    table.row(
        keys,
        proxied ? "yes" : "no",
        outcome,
        one,
        scores.get(1).nanos() / one,
        scores.get(2).nanos() / one,
        scores.get(3).nanos() / one);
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
    Case any = new Case(benchmark, 1);
    List<Score> one = Jmh.compare(any.with("keys", 1).withEach(parameter, List.of(values)));
    List<Score> many = Jmh.compare(any.with("keys", 100_000).withEach(parameter, List.of(values)));
    for (int i = 0; i < values.length; i++) {
      table.row(
          values[i],
          one.get(i).nanos(),
          one.get(i).nanos() / one.get(0).nanos(),
          many.get(i).nanos(),
          many.get(i).nanos() / many.get(0).nanos());
    }
  }

  static void hardInputs() {
    Table crowded =
        new Table(
            "100,000 keys held | Threads | Limiter, M/s | × Bucket4j", "%s | %d | %.1f | %.1f");
    for (String input : List.of("a full cache", "ten times too many keys", "every key new")) {
      for (int threads = 1; threads <= 2; threads++) {
        List<Score> scores =
            Jmh.compare(
                new Case(CrowdedBenchmark.class, threads, "input", input)
                    .withEach("subject", List.of("limiter", "bucket4j")));
        Score ours = scores.get(0);
        crowded.row(input, threads, ours.millions(), ours.perSecond() / scores.get(1).perSecond());
      }
    }
    Table filter =
        new Table("The filter, with | 1 thread, M/s | 2 threads, M/s", "%s | %.1f | %.1f");
    List<String> inputs =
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
            "wait set");
    List<Score> one = Jmh.compare(new Case(HardInputBenchmark.class, 1).withEach("input", inputs));
    List<Score> two = Jmh.compare(new Case(HardInputBenchmark.class, 2).withEach("input", inputs));
    for (int i = 0; i < inputs.size(); i++) {
      filter.row(inputs.get(i), one.get(i).millions(), two.get(i).millions());
    }
  }
}
