package dev.limiter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.limiter.testing.Garbage;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          100/min                                  | 100/min
          100 / Minute                             | 100/min
          100 per minute                           | 100/min
          100 Requests Per MINUTE                  | 100/min
          10r/s                                    | 10/s
          5/15min                                  | 5/15min
          5 per 15 minutes                         | 5/15min
          10/500ms                                 | 10/500ms
          10/0.5s                                  | 10/500ms
          1_000/h                                  | 1000/h
          1,000/min                                | 1000/min
          1,000,000/day                            | 1000000/day
          2/365day                                 | 2/365day
          1/60 sec                                 | 1/min
          1000/min tolerance = 0.5 %               | 1000/min tolerance=0.5%
          1000/min tolerance=0                     | 1000/min tolerance=0%
          1000/min SLIDING_LOG                     | 1000/min sliding-log
          1000/min Fixed Window                    | 1000/min fixed-window
          20/s burst=1,000 tokenBucket             | 20/s token-bucket burst=1000
          2/s leaky-bucket burst=40                | 2/s leaky-bucket burst=40
          5/15min,100/day                          | 5/15min, 100/day
          5/s; 1,000/min,                          | 5/s, 1000/min
          2/s token-bucket burst=4,100/min         | 2/s token-bucket burst=4, 100/min
          """)
  void readsLimitsAsPeopleTypeThem(String typed, String canonical) {
    List<Limit> limits = Limit.parseAll("\r\n\t\u00a0" + typed + " \n");
    assertThat(limits.stream().map(Limit::toString).collect(Collectors.joining(", ")))
        .isEqualTo(canonical);
    assertThat(Limit.parseAll(canonical)).isEqualTo(limits);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          100                                   | expected "/" or "per" at the end
          100/                                  | expected a window
          100/60                                | expected a window
          0/min                                 | permits must be from 1
          -5/min                                | permits must be from 1
          5/0s                                  | longer than zero
          5/-1s                                 | negative
          99999999999999999999/s                | too large
          1/99999999999999999999day             | too long
          1/4000day                             | at most 3660 days
          1/0.1ms                               | whole milliseconds
          1.000/min                             | not a whole number
          1,5/min                               | not a whole number
          1 000/min                             | expected "/" or "per"
          100/month                             | unknown unit "month"
          100/min tokn-bucket                   | did you mean "token-bucket"
          100/min please                        | unknown word "please"
          100/min burst=5                       | burst needs token-bucket
          100/min tolerance=5                   | percent sign
          100/min tolerance=101%                | from 0% to 100%
          100/min fixed-window tolerance=1%     | only sliding-window
          100/min sliding-log fixed-window      | given twice
          1/day token-bucket burst=99999        | must refill within
          5/s,,6/min                            | expected a number
          """)
  void errorsQuoteTheTextAndGiveTheCause(String typed, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Limit.parseAll(typed))
        .withMessageContaining('"' + typed + '"')
        .withMessageContaining(cause);
  }

  @Test
  void typedFactoriesMatchTheText() {
    Duration minute = Duration.ofMinutes(1);
    assertThat(
            List.of(
                Limit.slidingWindow(9, minute),
                Limit.slidingWindow(9, minute, 0.07),
                Limit.slidingLog(9, minute),
                Limit.weightedWindow(9, minute),
                Limit.fixedWindow(9, minute),
                Limit.tokenBucket(9, minute, 3),
                Limit.leakyBucket(9, minute, 3)))
        .isEqualTo(
            Limit.parseAll(
                "9/min, 9/min tolerance=7%, 9/min sliding-log, 9/min weighted-window, 9/min fixed-window,"
                    + " 9/min token-bucket burst=3, 9/min leaky-bucket burst=3"));
    assertThatIllegalArgumentException().isThrownBy(() -> Limit.parse("1/s, 2/min"));
    assertThatIllegalArgumentException().isThrownBy(() -> Limit.parse(" "));
  }

  @Test
  void randomTextGivesALimitOrItsOwnError() {
    Garbage garbage =
        new Garbage(
            1,
            "1",
            "0",
            "99",
            "000",
            "/",
            "/min",
            "5/s",
            " per ",
            ",",
            "_",
            ".",
            "-",
            "%",
            " ",
            "day",
            " burst=",
            " tolerance=",
            " token-bucket");
    int parsed = 0;
    for (int i = 0; i < 50_000; i++) {
      try {
        for (Limit limit : Limit.parseAll(garbage.next())) {
          assertThat(Limit.parse(limit.toString())).isEqualTo(limit);
          parsed++;
        }
      } catch (IllegalArgumentException e) {
        assertThat(e.getMessage())
            .startsWith("Bad limit \"")
            .doesNotContain("\n")
            .hasSizeLessThan(2000);
      }
    }
    assertThat(parsed).isGreaterThan(500);
  }
}
