package dev.limiter.internal.memory;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.Limit;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlidingWindowTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 5, 20})
  void subWindowsStayFewWhateverTheLimitAndTheRefunds(int percent) {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      long permits = 1L + random.nextInt(seed % 2 == 0 ? 300 : 1_000_000);
      Allowance allowance = Allowance.of(Limit.parse(permits + "/min tolerance=" + percent + "%"));
      SlidingWindow counter = new SlidingWindow();
      List<Outcome> refundable = new ArrayList<>();
      long nowNanos = Long.MAX_VALUE - SECONDS.toNanos(seed); // It wraps on the way.
      for (int step = 0; step < 2000; step++) {
        nowNanos = counter.advance(nowNanos + random.nextInt(100_000_000), allowance);
        long cost = 1 + random.nextLong(1 + (random.nextBoolean() ? allowance.slack() : 0));
        Outcome outcome =
            MemoryCounters.decide(counter, nowNanos, allowance, cost, true, Outcome::new);
        if (outcome.allows() && cost > 1) {
          refundable.add(outcome);
        }
        if (random.nextInt(3) == 0 && !refundable.isEmpty()) {
          Outcome refunded = refundable.remove(random.nextInt(refundable.size()));
          counter.refund(allowance, refunded.cost(), refunded.receipt());
        }
        assertThat(counter.subWindowCount())
            .as("seed %s", seed)
            .isLessThanOrEqualTo(200 / percent + 1);
      }
    }
  }

  @Test
  void aQuietKeyHasOneSubWindow() {
    Allowance allowance = Allowance.of(Limit.parse("1000/min"));
    SlidingWindow counter = new SlidingWindow();
    for (int second = 0; second < 300; second += 2) {
      counter.add(counter.advance(SECONDS.toNanos(second), allowance), allowance, 1);
      assertThat(counter.subWindowCount()).isEqualTo(1);
    }
  }

  @Test
  void aLongLogGrowsAndShrinksWithoutLosingCount() {
    Allowance allowance = Allowance.of(Limit.parse("100000/s sliding-log"));
    SlidingWindow counter = new SlidingWindow();
    for (long micros = 0; micros < 50_000; micros++) {
      counter.add(counter.advance(micros * 1000, allowance), allowance, 1);
    }
    for (long left = 40_000; left > 0; left /= 3) {
      long nowNanos = counter.advance(1_000_000_000 + (49_999 - left) * 1000, allowance);
      assertThat(counter.used(nowNanos, allowance)).isEqualTo(left);
      assertThat(counter.nanosUntilUsed(nowNanos, allowance, left / 2))
          .isEqualTo((left - left / 2) * 1000);
    }
  }
}
