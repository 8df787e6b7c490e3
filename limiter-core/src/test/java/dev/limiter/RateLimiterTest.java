package dev.limiter;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.limiter.internal.MonotonicClock;
import dev.limiter.testing.FakeClock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RateLimiterTest {
  @Test
  void mistakesAreNamed() {
    RateLimiter limiter = RateLimiter.of("5/min");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> limiter.tryAcquire("k", 0))
        .withMessageContaining("cost");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RateLimiter.builder().build())
        .withMessageContaining("limit");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RateLimiter.builder().maxKeys(0))
        .withMessageContaining("maxKeys");
    Decision foreign = RateLimiter.of("5/min").tryAcquire("k");
    assertThatIllegalArgumentException().isThrownBy(() -> limiter.refund("k", foreign));
  }

  @Test
  void twoLimitsOfOneKindAndWindowCountApart() {
    RateLimiter limiter = RateLimiter.of("6/min, 4/60s");
    assertThat(IntStream.range(0, 9).filter(i -> limiter.tryAcquire("k").allowed())).hasSize(4);
  }

  @Test
  void aRefusalByOneLimitReportsTheLeastRemainingOfAll() {
    RateLimiter limiter =
        RateLimiter.builder().limit("4/s, 5/h").epochNanos(new FakeClock()).build();
    limiter.tryAcquire("k", 3);
    Decision decision = limiter.tryAcquire("k", 3);
    assertThat(decision.remaining()).isEqualTo(1);
    assertThat(decision).hasToString("refused by 5/h, retry in PT1H");
  }

  @ParameterizedTest
  @ValueSource(longs = {0, -30_000_000_000L, Long.MIN_VALUE, Long.MAX_VALUE - 30_000_000_000L})
  void theClockMayStartAnywhere(long startNanos) {
    AtomicLong now = new AtomicLong(startNanos);
    RateLimiter limiter =
        RateLimiter.builder().limit("2/min, 3/min token-bucket").epochNanos(now::get).build();
    for (int minute = 0; minute < 3; minute++) {
      assertThat(limiter.tryAcquire("k", 2).allowed()).isTrue();
      now.addAndGet(SECONDS.toNanos(59));
      assertThat(limiter.tryAcquire("k").retryAfter()).isEqualTo(Duration.ofSeconds(1));
      now.addAndGet(SECONDS.toNanos(1));
    }
  }

  @Test
  void theDefaultClockIsAnchoredToTheEpoch() {
    long beforeMillis = System.currentTimeMillis();
    long millis = new MonotonicClock().getAsLong() / 1_000_000;
    assertThat(millis).isBetween(beforeMillis - 60_000, System.currentTimeMillis() + 1);
  }
}
