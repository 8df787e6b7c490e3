package dev.limiter.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.Decision;
import dev.limiter.Limit;
import dev.limiter.RateLimiter;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Counters;
import dev.limiter.testing.FakeClock;
import dev.limiter.testing.Racers;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BoundedMemoryTest {
  private final FakeClock clock = new FakeClock();
  private final MemoryStore store = new MemoryStore(clock, clock);

  private RateLimiter limiter(String limit, long maxKeys) {
    return RateLimiter.builder().limit(limit).maxKeys(maxKeys).store(store).build();
  }

  private Counters.Stats stats(String limit) {
    return store.counters("default", Allowance.of(Limit.parse(limit)), 1).stats();
  }

  /** Fit only for upper bounds, since what earlier tests left may be freed at any time. */
  private static long heapBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  @Test
  void aFloodOfOneOffKeysIsBoundedAndFreesNoExhaustedKey() {
    long before = heapBytes();
    RateLimiter limiter = limiter("10/min", 100_000);
    for (int i = 0; i < 2_000_000; i++) {
      limiter.tryAcquire("one-off-" + i);
      if (i % 100 == 0) {
        limiter.tryAcquire("exhausted-" + i / 100, 10);
      }
    }
    assertThat(heapBytes() - before).isLessThan(40_000_000);
    assertThat(stats("10/min").keysHeld()).isBetween(100_000L, 120_000L);
    assertThat(stats("10/min").liveKeysEvicted()).isGreaterThan(1_800_000);
    assertThat(
            IntStream.range(0, 20_000).filter(i -> limiter.tryAcquire("exhausted-" + i).allowed()))
        .isEmpty();
    assertThat(IntStream.range(0, 30).filter(i -> limiter.tryAcquire("new").allowed())).hasSize(10);
  }

  @Test
  void aSparedKeyThatReturnsJustAfterItExpiredKeepsItsNewCharge() {
    for (int returning = 0; returning < 150; returning++) {
      // This clock does not drive the store's sweeps, so expired counters linger.
      RateLimiter limiter =
          RateLimiter.builder().limit("10/min").maxKeys(100).epochNanos(clock).build();
      for (int i = 0; i < 150 * 300; i++) {
        limiter.tryAcquire("k" + i / 300, 6);
      }
      clock.advanceSeconds(100);
      assertThat(limiter.tryAcquire("k" + returning, 10).allowed()).isTrue();
      assertThat(limiter.tryAcquire("k" + returning).allowed()).isFalse();
    }
  }

  @Test
  void aKeyThatArrivesDuringAFloodIsSoonLimited() {
    RateLimiter limiter = limiter("10/min", 1000);
    int admitted = 0;
    for (int i = 0; i < 100_000; i++) {
      limiter.tryAcquire("one-off-" + i);
      admitted += i > 10_000 && i % 200 == 0 && limiter.tryAcquire("new").allowed() ? 1 : 0;
    }
    assertThat(admitted).isBetween(10, 20);
  }

  @Test
  void exhaustedKeysHaveABoundOfTheirOwn() {
    RateLimiter limiter = limiter("1/min", 1000);
    IntStream.range(0, 50_000).forEach(i -> limiter.tryAcquire("k" + i / 2));
    assertThat(stats("1/min").keysHeld()).isEqualTo(2000);
  }

  @Test
  void aRefusedKeyOutlivesAFloodInWhichEveryKeyIsExhausted() {
    RateLimiter limiter = limiter("1/h", 1000);
    for (int i = 0; i < 50_000; i++) {
      limiter.tryAcquire("one-off-" + i);
      for (int call = 0; call < 2 && i % 500 == 0; call++) {
        limiter.tryAcquire("refused-" + i / 500);
      }
    }
    assertThat(IntStream.range(0, 100).filter(i -> limiter.tryAcquire("refused-" + i).allowed()))
        .isEmpty();
  }

  @Test
  void racingThreadsLoseNoCountWhileTheirCounterMovesBetweenCaches() {
    RateLimiter limiter = limiter("100000/min", 20);
    limiter.tryAcquire("hot", 60_000);
    AtomicLong oneOffs = new AtomicLong();
    long admitted =
        Racers.count(
            4,
            15_000,
            thread -> {
              for (int i = 0; i < 5; i++) {
                limiter.tryAcquire("k" + oneOffs.incrementAndGet() / 4);
              }
              return limiter.tryAcquire("hot").allowed();
            });
    assertThat(admitted).isEqualTo(40_000);
  }

  @Test
  void aRefusalWithoutTheLockNeverMissesARefund() {
    RateLimiter limiter = limiter("4/min", 1000);
    limiter.tryAcquire("k", 3);
    long mistakes =
        Racers.count(
            2,
            200_000,
            thread -> {
              if (thread == 0) {
                return limiter.tryAcquire("k", 2).allowed();
              }
              Decision last = limiter.tryAcquire("k");
              boolean wrong = !last.allowed() || limiter.tryAcquire("k").allowed();
              limiter.refund("k", last);
              return wrong;
            });
    assertThat(mistakes).isZero();
  }

  @Test
  void idleKeysLeaveMemoryWithoutFurtherCalls() {
    long before = heapBytes();
    RateLimiter limiter = limiter("10/min", 1_000_000);
    IntStream.range(0, 200_000).forEach(i -> limiter.tryAcquire("k" + i));
    assertThat(stats("10/min").keysHeld()).isEqualTo(200_000);
    clock.advanceSeconds(180);
    assertThat(heapBytes() - before).isLessThan(6_000_000);
    assertThat(stats("10/min")).isEqualTo(new Counters.Stats(0, 0, 0, 0, 0));
  }

  @Test
  void aLongKeyIsCountedButNotKept() {
    RateLimiter limiter = limiter("1/min", 100_000);
    String padding = "x".repeat(16_384);
    long before = heapBytes();
    IntStream.range(0, 20_000).forEach(i -> limiter.tryAcquire(padding + i));
    assertThat(heapBytes() - before).isLessThan(20_000 * 220);
    assertThat(stats("1/min").keysHeld()).isEqualTo(20_000);
    assertThat(limiter.tryAcquire(padding + 7).allowed()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "100/10s",
        "100/10s sliding-log",
        "100/10s weighted-window",
        "100/10s fixed-window"
      })
  void aKeyUnderConstantLoadGetsNoFreshQuotaFromExpiry(String limit) {
    RateLimiter limiter = limiter(limit, 1000);
    long admitted = 0;
    for (int i = 0; i < 100_000; i++) {
      admitted += limiter.tryAcquire("k").allowed() ? 1 : 0;
      limiter.tryAcquire("other" + i % 5000);
      clock.advanceMillis(10);
    }
    assertThat(admitted).isBetween(9_900L, 10_000L);
  }

  @Test
  void aDeepBucketIsKeptUntilItHasDrained() {
    RateLimiter limiter = limiter("1/s token-bucket burst=3600", 1000);
    limiter.tryAcquire("k", 3600);
    clock.advanceSeconds(3000);
    assertThat(limiter.peek("k").remaining()).isEqualTo(3000);
  }

  @Test
  void refusedRequestsAndPeeksStoreNoKeys() {
    RateLimiter limiter = limiter("5/min, 10/h", 1000);
    for (int i = 0; i < 100; i++) {
      limiter.peek("k" + i);
      limiter.tryAcquire("k" + i, 6);
    }
    assertThat(stats("10/h").keysHeld()).isZero();
  }
}
