package dev.limiter.docs;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.limiter.RateLimiter;
import dev.limiter.testing.ExactLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Generates the table and the chart of algorithms.md by running each algorithm on a fake clock. */
public final class AlgorithmPage {
  private static final List<String> ALGORITHMS =
      List.of(
          "sliding-window",
          "sliding-log",
          "weighted-window",
          "fixed-window",
          "token-bucket",
          "leaky-bucket");
  private static final Pattern TABLE =
      Pattern.compile("(?s)(<!-- generated -->\n).*?(<!-- end -->)");
  private static final int CHART_SECONDS = 180;

  private AlgorithmPage() {}

  /** Takes the docs folder. */
  public static void main(String[] args) throws IOException {
    Path page = Path.of(args[0], "algorithms.md");
    Files.writeString(page, withTable(Files.readString(page)));
    Files.writeString(Path.of(args[0], "algorithms.svg"), chart());
  }

  static String withTable(String page) {
    StringBuilder table =
        new StringBuilder(
            "| Algorithm | Most admitted in any 60 s | Refused, of a client within its limit |\n|---|--:|--:|\n");
    for (String algorithm : ALGORITHMS) {
      long most =
          Math.max(
              run(algorithm, edgeBurst()).busiestSpan(), run(algorithm, hammering()).busiestSpan());
      double refused = 1 - (double) run(algorithm, politeBursts()).total() / politeBursts().count();
      table.append(
          String.format(Locale.ROOT, "| `%s` | %,d | %.0f%% |\n", algorithm, most, 100 * refused));
    }
    return TABLE.matcher(page).replaceFirst("$1" + table + "$2");
  }

  /**
   * One request at 0:00, a thousand from 0:59, and then 200 a second. Times are in milliseconds.
   */
  private static LongStream edgeBurst() {
    return Stream.of(LongStream.of(0), LongStream.range(59_000, 60_000), every(5, 60_000))
        .flatMapToLong(part -> part);
  }

  private static LongStream hammering() {
    return every(1, 0);
  }

  /** A thousand requests in one second, every 61 seconds, for an hour. */
  private static LongStream politeBursts() {
    return LongStream.range(0, 60_000).map(i -> i / 1000 * 61_000 + i % 1000);
  }

  private static LongStream every(int millis, int fromMillis) {
    return LongStream.iterate(fromMillis, at -> at < CHART_SECONDS * 1000L, at -> at + millis);
  }

  private static ExactLog run(String algorithm, LongStream requestMillis) {
    return run(algorithm, requestMillis, new long[3700]);
  }

  /** Also notes, for each second, the most that the minute before it held. */
  private static ExactLog run(String algorithm, LongStream requestMillis, long[] lastMinute) {
    AtomicLong nanos = new AtomicLong();
    RateLimiter limiter =
        RateLimiter.builder().limit("1000/min " + algorithm).epochNanos(nanos::get).build();
    ExactLog log = new ExactLog(Duration.ofMinutes(1));
    requestMillis.forEach(
        millis -> {
          nanos.set(MILLISECONDS.toNanos(millis));
          if (limiter.tryAcquire("client").allowed()) {
            log.add(nanos.get(), 1);
          }
          int second = (int) (millis / 1000) + 1;
          lastMinute[second] = Math.max(lastMinute[second], log.used(nanos.get()));
        });
    return log;
  }

  static String chart() {
    StringBuilder svg =
        new StringBuilder(
            """
            <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 780 400" font-family="sans-serif" font-size="12">
            <rect width="780" height="400" fill="white"/>
            <text x="12" y="22" font-size="14">Admitted in the last 60 s at 1000/min: a burst at 0:59, then 200 requests a second</text>
            """);
    for (int i = 0; i < ALGORITHMS.size(); i++) {
      long[] lastMinute = new long[CHART_SECONDS + 1];
      run(ALGORITHMS.get(i), edgeBurst(), lastMinute);
      String points =
          IntStream.rangeClosed(0, CHART_SECONDS)
              .mapToObj(s -> s + "," + (120 - lastMinute[s] * 6 / 100))
              .collect(Collectors.joining(" "));
      svg.append(
          String.format(
              Locale.ROOT,
              """
              <g transform="translate(%d %d)">
              <text y="-10" font-weight="bold">%s</text>
              <path d="M0 0H180M0 120H180M60 0V120M120 0V120" stroke="#ddd"/>
              <path d="M0 60H180" stroke="#888" stroke-dasharray="4"/>
              <g text-anchor="end" fill="#555"><text x="-6" y="4">2,000</text><text x="-6" y="64">1,000</text><text x="-6" y="124">0</text></g>
              <g text-anchor="middle" fill="#555"><text x="60" y="136">1:00</text><text x="120" y="136">2:00</text></g>
              <polyline points="%s" fill="none" stroke="#1565c0" stroke-width="2"/>
              </g>
              """,
              55 + i % 3 * 255,
              65 + i / 3 * 180,
              ALGORITHMS.get(i),
              points));
    }
    return svg + "</svg>\n";
  }
}
