package dev.limiter.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.testing.FakeClock;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Feeds the parsers, and a whole pacer, well-formed headers with seeded damage. */
@Timeout(120)
class RandomHeadersTest {
  private static final List<String> SAMPLES =
      List.of(
          "Retry-After: 2.5",
          "Retry-After: Sat, 02 Jan 2027 10:00:30 GMT",
          "Retry-After: Saturday, 02-Jan-27 10:00:30 GMT",
          "Retry-After: 2027-01-02T10:00:30Z",
          "Date: Sat Jan  2 10:00:00 2027",
          "Age: 0",
          "RateLimit: limit=20, remaining=7, reset=9",
          "RateLimit: \"api\";a=7;w=9;c=1, day;r=0;t=5;pk=:cGs=:, (a b);x=?1",
          "RateLimit-Policy: \"api\";q=20;w=60;qu=\"requests\"",
          "X-RateLimit-Limit: 5000",
          "X-RateLimit-Remaining: 0",
          "X-RateLimit-Reset: 1800057660",
          "X-RateLimit-Resource: core",
          "X-Shopify-Shop-Api-Call-Limit: 31/40");

  private static final List<String> SCRAPS =
      List.of(
          "-",
          "+",
          "0",
          ".",
          "/",
          ",",
          ";",
          "=",
          "\"",
          "\\",
          "(",
          ")",
          " ",
          ":",
          "e9",
          "NaN",
          "٣",
          "İ",
          "\0",
          "999999999",
          "999999999999999",
          "9".repeat(30),
          "9".repeat(400));

  private final Random random = new Random(20270102);

  private <T> T any(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  private HttpHeaders damagedHeaders() {
    String[] lines = new String[1 + random.nextInt(5)];
    for (int i = 0; i < lines.length; i++) {
      StringBuilder line = new StringBuilder(any(SAMPLES));
      int valueStart = line.indexOf(":") + 1;
      for (int edits = random.nextInt(4); edits > 0; edits--) {
        int at = random.nextInt(valueStart, line.length() + 1);
        line.replace(at, at + random.nextInt(4), random.nextInt(4) == 0 ? "" : any(SCRAPS));
      }
      lines[i] = line.toString();
    }
    return Headers.of(lines);
  }

  private static Feedback readWithinBounds(HttpHeaders headers) {
    Feedback feedback = Feedback.of(429, headers.map(), FakeClock.START_NANOS);
    assertThat(feedback.pauseNanos()).isBetween(0L, HeaderTimes.LONGEST_WAIT_NANOS);
    assertThat(feedback.quotas()).hasSizeLessThanOrEqualTo(QuotaReader.MAX_QUOTAS);
    for (QuotaReport quota : feedback.quotas()) {
      assertThat(quota.remaining()).isNotNegative();
      assertThat(quota.resetNanos()).isBetween(1L, HeaderTimes.LONGEST_WAIT_NANOS);
    }
    return feedback;
  }

  @Test
  void everyReadingIsWithinBounds() {
    long withQuotas =
        IntStream.range(0, 20_000)
            .filter(i -> !readWithinBounds(damagedHeaders()).quotas().isEmpty())
            .count();
    assertThat(withQuotas).as("samples that survived the damage").isGreaterThan(2000);
  }

  @Test
  void longRepetitionsNeitherOverflowTheStackNorBacktrack() {
    List<String> units = new ArrayList<>(SCRAPS);
    units.addAll(List.of("a;r=0,", ";a", "a ", "\\\"", "a\\\\"));
    for (String sample : SAMPLES) {
      String name = sample.substring(0, sample.indexOf(':') + 1);
      for (String unit : units) {
        for (int chars : List.of(8000, 100_000)) {
          String run = unit.repeat(chars / unit.length());
          readWithinBounds(Headers.of(name + any(List.of("", "\"", "(", "a")) + run + "x"));
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "2/s leaky-bucket burst=40", "10/s, 1000/hour weighted-window"})
  void noHeaderBringsAQuickRetryOrAnEndlessWait(String limit) {
    FakeClock clock = new FakeClock();
    Pacer.Builder builder = Pacer.builder().clock(clock, clock).maxWait(Duration.ofDays(30));
    Pacer pacer = (limit.isEmpty() ? builder : builder.limit(limit)).build();
    for (int i = 0; i < 2000; i++) {
      int status = any(List.of(200, 403, 429));
      HttpHeaders headers = damagedHeaders();
      pacer.observe("key", status, headers);
      CompletableFuture<Void> turn = pacer.acquireAsync("key");
      clock.advanceMillis(99);
      assertThat(status == 429 && turn.isDone()).as("a quick retry after %s", headers).isFalse();
      for (long millis = 100; !turn.isDone(); millis *= 2) {
        clock.advanceMillis(millis);
      }
      assertThat(turn).as("the turn after %s", headers).isCompleted();
    }
  }
}
