package dev.limiter.internal.memory;

import static java.util.concurrent.TimeUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.spi.Allowance;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeaseTest {
  private static final long TICK_NANOS = 1L << 30;

  @ParameterizedTest
  @ValueSource(longs = {0, -1, (1L << 61) - 1, -(1L << 61), Long.MAX_VALUE, Long.MIN_VALUE})
  void lastsAsLongAsAskedAndAtMostATickMoreWhereverTheClockWraps(long aroundNanos) {
    Random random = new Random(aroundNanos);
    Counter counter = Counter.create(Allowance.Kind.SLIDING);
    for (int i = 0; i < 1000; i++) {
      long nanos = random.nextLong(DAYS.toNanos(3650)) >> random.nextInt(40);
      long nowNanos = aroundNanos - random.nextLong(nanos + 1);
      counter.lease(nowNanos, nanos);
      assertThat(counter.leaseLeftNanos(nowNanos)).isBetween(nanos, nanos + TICK_NANOS);
      assertThat(counter.leaseLeftNanos(nowNanos + nanos + TICK_NANOS)).isNotPositive();
    }
  }
}
