package dev.limiter.examples.webhooks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A stand-in that refused too little would make every pacer look good. */
class QuotaTest {
  private static long admitted(Quota quota, double nowSeconds) {
    return IntStream.range(0, 99).filter(i -> quota.admit(nowSeconds, (name, value) -> {})).count();
  }

  @Test
  void theBucketHoldsItsDepthAndLeaks() {
    Quota quota = Quota.leakyBucket(40, 2);
    assertThat(Stream.of(0.0, 0.25, 0.5, 2.0, 100.0).map(now -> admitted(quota, now)))
        .containsExactly(40L, 0L, 1L, 3L, 40L);
  }

  @Test
  void windowsStartWithTheFirstCall() {
    Quota quota = Quota.fixedWindow(5);
    assertThat(Stream.of(0.5, 1.4, 1.5, 4.4, 4.45, 4.5).map(now -> admitted(quota, now)))
        .containsExactly(5L, 0L, 5L, 5L, 0L, 5L);
  }
}
