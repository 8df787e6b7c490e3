package dev.limiter.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.testing.FakeClock;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FeedbackTest {
  private static final long NOW_SECONDS = NANOSECONDS.toSeconds(FakeClock.START_NANOS);
  private static final String DATE = "Date: Sat, 02 Jan 2027 10:00:00 GMT";
  private static final long DATE_SECONDS = Instant.parse("2027-01-02T10:00:00Z").getEpochSecond();

  private static Feedback read(int status, String... lines) {
    return Feedback.of(status, Headers.of(lines).map(), FakeClock.START_NANOS);
  }

  private static QuotaReport quota(String name, long size, long remaining, long resetSeconds) {
    return new QuotaReport(name, size, remaining, SECONDS.toNanos(resetSeconds), false);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          7 | 7000
          2.0 | 2000
          0.25 | 250
          Sat, 02 Jan 2027 10:00:30 GMT | 30000
          Saturday, 02-Jan-27 10:00:30 GMT | 30000
          Sat Jan  2 10:00:30 2027 | 30000
          2027-01-02T11:00:30+01:00 | 30000
          Sat, 02 Jan 2027 09:00:00 GMT | 0
          Fri, 31 Dec 9999 23:59:59 GMT | 86400000
          999999999999999999999999999999 | 86400000
          -5 | 0
          NaN | 0
          1e3 | 0
          soon | 0
          """)
  void readsRetryAfterAgainstTheServersDate(String value, long millis) {
    Feedback feedback = read(429, DATE, "Retry-After: " + value);
    assertThat(feedback).isEqualTo(new Feedback(true, MILLISECONDS.toNanos(millis), List.of()));
  }

  @Test
  void fallsBackOnItsOwnClock() {
    String reset = "X-RateLimit-Reset: " + (NOW_SECONDS + 9);
    assertThat(read(200, "Date: today", "X-RateLimit-Remaining: 7", reset).quotas())
        .containsExactly(quota("", 0, 7, 9));
  }

  @Test
  void retryAfterPausesOnlyWithAnError() {
    assertThat(read(503, "Retry-After: 5").refused()).isTrue();
    assertThat(read(503).refused()).isFalse();
    assertThat(read(202, "Retry-After: 5").refused()).isFalse();
  }

  @Test
  void readsEachDraft() {
    assertThat(read(200, "RateLimit-Limit: 20", "RateLimit-Remaining: 7", "RateLimit-Reset: 9"))
        .isEqualTo(read(200, "RateLimit: limit=20, remaining=7, reset=9"))
        .isEqualTo(new Feedback(false, 0, List.of(quota("", 20, 7, 9))));
    assertThat(read(200, "RateLimit: \"api\";r=7;t=9").quotas())
        .containsExactly(quota("api", 0, 7, 9));
    Feedback draft12 =
        read(
            200,
            "RateLimit-Policy: \"API\";q=20;w=60, day;q=900;w=86400",
            "RateLimit: api; a=7; w=9; pk=:cGs=:",
            "RateLimit: \"day\";a=412;w=5100;c=2;x=%\"caf%c3%a9\";y=@1;z, (a b;c=?0);d=1.5");
    assertThat(draft12.quotas())
        .containsExactly(quota("api", 20, 7, 9), quota("day", 450, 206, 5100));
  }

  @Test
  void takesThePolicysWindowWhenThereIsNoReset() {
    assertThat(read(200, "RateLimit-Policy: a;q=5;w=60", "RateLimit: a;r=0").quotas())
        .containsExactly(quota("a", 5, 0, 60));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a;r=-1;t=9",
        "a;t=9",
        "a;r=\"7\"",
        "a ;r=7",
        "a;r = 7",
        "a;r=7,",
        "a;r=7, \"open",
        "a;r=1234567890123456",
        "bytes;r=7",
        ""
      })
  void ignoresAMalformedOrForeignQuota(String value) {
    String policy = "RateLimit-Policy: bytes;q=9;qu=\"content-bytes\"";
    assertThat(read(200, policy, "RateLimit: " + value).quotas()).isEmpty();
  }

  @Test
  void ignoresQuotasOnACachedResponse() {
    assertThat(read(200, "Age: 3", "RateLimit: a;r=0;t=9").quotas()).isEmpty();
    assertThat(read(200, "Age: 0", "RateLimit: a;r=0;t=9").quotas()).hasSize(1);
  }

  private static Feedback gitHub(int status, int remaining, String extra) {
    return read(
        status,
        DATE,
        extra,
        "x-github-request-id: 1",
        "x-ratelimit-limit: 5000",
        "x-ratelimit-remaining: " + remaining,
        "x-ratelimit-resource: core",
        "x-ratelimit-reset: " + (DATE_SECONDS + 90));
  }

  @Test
  void readsGitHub() {
    assertThat(gitHub(403, 0, "a: b"))
        .isEqualTo(new Feedback(true, SECONDS.toNanos(90), List.of(quota("core", 5000, 0, 90))));
    assertThat(gitHub(403, 0, "retry-after: 5").pauseNanos()).isEqualTo(SECONDS.toNanos(5));
    assertThat(gitHub(429, 10, "a: b").pauseNanos()).isEqualTo(SECONDS.toNanos(60));
    assertThat(gitHub(403, 10, "a: b").refused()).as("plainly forbidden").isFalse();
  }

  @Test
  void readsOtherVendorsResets() {
    for (String reset : List.of("9", (DATE_SECONDS + 9) + "000", "Sat, 02 Jan 2027 10:00:09 GMT")) {
      assertThat(
              read(200, DATE, "X-RateLimit-Remaining: 7.0", "X-RateLimit-Reset:" + reset).quotas())
          .containsExactly(quota("", 0, 7, 9));
    }
  }

  @Test
  void shopifyReportsWhatIsUsed() {
    QuotaReport report = read(200, "X-Shopify-Shop-Api-Call-Limit: 31/40").quotas().get(0);
    assertThat(report).isEqualTo(new QuotaReport(report.name(), 40, 9, 500_000_000, true));
    assertThat(read(200, "X-Shopify-Shop-Api-Call-Limit: 1/0").quotas()).isEmpty();
  }
}
