package dev.limiter.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.Decision;
import dev.limiter.Limit;
import dev.limiter.RateLimiter;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Counters;
import dev.limiter.spi.Outcome;
import dev.limiter.spi.Store;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store does, with every algorithm. */
public abstract class StoreContract {
  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @ValueSource(
      strings = {
        "sliding-window",
        "sliding-log",
        "weighted-window",
        "fixed-window",
        "token-bucket",
        "leaky-bucket"
      })
  protected @interface EveryAlgorithm {}

  private static final Duration MICROSECOND = Duration.ofNanos(1000);

  protected final FakeClock clock = new FakeClock();
  private final List<Counters> bound = new ArrayList<>();
  private Store store;

  /** Returns an empty store that keeps time by this clock. */
  protected abstract Store newStore(FakeClock clock);

  /** Returns how many random timelines each property test runs. */
  protected int timelines() {
    return 200;
  }

  @BeforeEach
  protected void openStore() {
    store = newStore(clock);
  }

  @AfterEach
  protected void closeStoreThatNeverFellBack() {
    long fallbacks =
        bound.stream().mapToLong(counters -> counters.stats().fallbackDecisions()).sum();
    store.close();
    assertThat(fallbacks).isZero();
  }

  private RateLimiter limiter(String limits) {
    return limiter("test", limits);
  }

  private RateLimiter limiter(String name, String limits) {
    Limit.parseAll(limits).forEach(limit -> charge(name, limit.toString(), "", 1));
    return RateLimiter.builder().name(name).limit(limits).store(store).build();
  }

  private Charge charge(String name, String limit, String key, long cost) {
    Allowance allowance = Allowance.of(Limit.parse(limit));
    Counters counters = store.counters(name, allowance, 10_000);
    bound.add(counters);
    return new Charge(counters, key, allowance, cost);
  }

  private static long admitted(RateLimiter limiter, int calls) {
    return IntStream.range(0, calls).filter(i -> limiter.tryAcquire("k").allowed()).count();
  }

  @EveryAlgorithm
  protected void countsDownAndThenRefuses(String algorithm) {
    RateLimiter limiter = limiter("5/min " + algorithm);
    for (long left = 4; left >= 0; left--) {
      Decision decision = limiter.tryAcquire("k");
      assertThat(decision.allowed()).isTrue();
      assertThat(decision.remaining()).isEqualTo(left);
      assertThat(decision.retryAfter()).isZero();
    }
    assertThat(limiter.tryAcquire("k").allowed()).isFalse();
    assertThat(limiter.tryAcquire("other").remaining()).isEqualTo(4);
    assertThat(limiter("other", "5/min " + algorithm).tryAcquire("k").remaining()).isEqualTo(4);
  }

  @EveryAlgorithm
  protected void aCostAboveTheLimitChargesNothingAndPromisesNoWait(String algorithm) {
    RateLimiter limiter = limiter("5/min " + algorithm);
    for (long cost : new long[] {6, Long.MAX_VALUE}) {
      Decision decision = limiter.tryAcquire("k", cost);
      assertThat(decision.allowed()).isFalse();
      assertThat(decision.remaining()).isEqualTo(5);
      assertThat(decision.retryAfter()).isEqualTo(Decision.NEVER);
    }
    assertThat(limiter.tryAcquire("k", 5).allowed()).isTrue();
  }

  @EveryAlgorithm
  protected void remainingIsExactAndTheWaitIsTheShortest(String algorithm) {
    for (int seed = 0; seed < timelines(); seed++) {
      Random random = new Random(seed);
      long permits = 1L + random.nextInt(seed % 2 == 0 ? 12 : 3000);
      RateLimiter limiter =
          limiter("s" + seed, permits + "/" + (7 + random.nextInt(90)) + "s " + algorithm);
      for (int step = 0; step < 40; step++) {
        clock.advanceNanos(1000L * random.nextInt(4_000_000));
        long cost = 1 + random.nextLong(random.nextBoolean() ? permits : 1 + permits / 10);
        Decision decision = limiter.tryAcquire("k", cost);
        assertThat(limiter.peek("k", decision.remaining() + 1).allowed())
            .as("seed %s", seed)
            .isFalse();
        if (decision.remaining() > 0) {
          assertThat(limiter.peek("k", decision.remaining()).allowed())
              .as("seed %s", seed)
              .isTrue();
        }
        if (!decision.allowed()) {
          clock.advanceNanos((decision.retryAfter().toNanos() - 1) / 1000 * 1000);
          assertThat(limiter.tryAcquire("k", cost).allowed()).as("early, seed %s", seed).isFalse();
          clock.advance(MICROSECOND);
          assertThat(limiter.tryAcquire("k", cost).allowed()).as("on time, seed %s", seed).isTrue();
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 5, 25})
  protected void theSlidingWindowKeepsItsPromisesWithCostsAndRefunds(int percent) {
    record Made(Decision decision, ExactLog.Entry entry) {}
    for (int seed = 0; seed < timelines(); seed++) {
      Random random = new Random(seed);
      long permits = 1L + random.nextInt(seed % 3 == 0 ? 60 : 2000);
      RateLimiter limiter = limiter("s" + seed, permits + "/min tolerance=" + percent + "%");
      ExactLog log = new ExactLog(Duration.ofMinutes(1));
      List<Made> refundable = new ArrayList<>();
      int paceMillis = 1;
      for (int step = 0; step < 400; step++) {
        paceMillis = step % 40 == 0 ? 1 << random.nextInt(13) : paceMillis;
        clock.advanceMillis(random.nextInt(60) == 0 ? 45_000 : random.nextInt(paceMillis));
        if (random.nextInt(8) == 0 && !refundable.isEmpty()) {
          Made made =
              refundable.remove(
                  refundable.size() - 1 - random.nextInt(Math.min(60, refundable.size())));
          limiter.refund("k", made.decision);
          made.entry.refund();
          continue;
        }
        long cost = 1 + random.nextLong(1 + permits / (random.nextInt(10) == 0 ? 3 : 40));
        Decision decision = limiter.tryAcquire("k", cost);
        long wanted = log.used(clock.getAsLong()) + cost;
        if (decision.allowed()) {
          assertThat(wanted)
              .as("too many, seed %s", seed)
              .isLessThanOrEqualTo(permits + permits * percent / 100);
          refundable.add(new Made(decision, log.add(clock.getAsLong(), cost)));
        } else {
          assertThat(wanted).as("too few, seed %s", seed).isGreaterThan(permits);
        }
      }
    }
  }

  @Test
  protected void aBurstAtTheEdgeAndThenHammeringStaysWithinTheTolerance() {
    RateLimiter limiter = limiter("1000/min");
    ExactLog log = new ExactLog(Duration.ofMinutes(1));
    limiter.tryAcquire("k");
    log.add(clock.getAsLong(), 1);
    clock.advanceSeconds(59);
    for (int i = 0; i < 14_000; i++) {
      clock.advanceMillis(i < 1000 ? 0 : 10);
      if (limiter.tryAcquire("k").allowed()) {
        log.add(clock.getAsLong(), 1);
      }
    }
    assertThat(log.busiestSpan()).isBetween(1000L, 1050L);
    assertThat(log.total()).isGreaterThanOrEqualTo(3000);
  }

  @Test
  protected void aClientThatSendsItsLimitEvery61SecondsIsNeverRefused() {
    RateLimiter limiter = limiter("1000/min");
    for (int i = 0; i < 5000; i++) {
      assertThat(limiter.tryAcquire("k").allowed()).isTrue();
      clock.advanceMillis(i % 1000 == 999 ? 60_001 : 1);
    }
  }

  @EveryAlgorithm
  protected void racingThreadsGetExactlyTheLimit(String algorithm) {
    RateLimiter limiter = limiter("3000/min " + algorithm);
    assertThat(Racers.count(8, 600, thread -> limiter.tryAcquire("k").allowed())).isEqualTo(3000);
  }

  @EveryAlgorithm
  protected void severalLimitsAreChargedAllOrNone(String algorithm) {
    RateLimiter limiter = limiter("10/h fixed-window, 3/s " + algorithm);
    assertThat(admitted(limiter, 5)).isEqualTo(3);
    assertThat(limiter("10/h fixed-window").peek("k").remaining()).isEqualTo(7);
    for (int expected : new int[] {3, 3, 1, 0}) {
      clock.advanceSeconds(2);
      assertThat(admitted(limiter, 5)).isEqualTo(expected);
    }
    Decision refusal = limiter.tryAcquire("k");
    assertThat(refusal.retryAfter()).isEqualTo(Duration.ofSeconds(3592));
    assertThat(refusal.limit()).isEqualTo(Limit.parse("10/h fixed-window"));
  }

  @Test
  protected void countersWithDifferentKeysAreChargedAllOrNone() {
    Charge group = charge("group", "10/min", "everyone", 1);
    Charge route = charge("route", "3/min", "alice", 1);
    long passed =
        IntStream.range(0, 5)
            .filter(i -> Outcome.allAllow(store.tryAcquireAll(List.of(group, route)).join()))
            .count();
    assertThat(passed).isEqualTo(3);
    assertThat(store.tryAcquireAll(List.of(group, route)).join())
        .extracting(Outcome::remaining)
        .containsExactly(7L, 0L);
    assertThat(store.peekAll(List.of(group)).join().get(0).remaining()).isEqualTo(7);
  }

  @Test
  protected void racingTransactionsInOppositeOrdersNeitherDeadlockNorLoseCounts() {
    Charge wide = charge("wide", "5000/min sliding-log", "a", 1);
    Charge narrow = charge("narrow", "700/min sliding-log", "b", 1);
    long passed =
        Racers.count(
            6,
            300,
            thread ->
                Outcome.allAllow(
                    store
                        .tryAcquireAll(
                            thread % 2 == 0 ? List.of(wide, narrow) : List.of(narrow, wide))
                        .join()));
    assertThat(passed).isEqualTo(700);
    assertThat(store.peekAll(List.of(wide)).join().get(0).remaining()).isEqualTo(4300);
  }

  @EveryAlgorithm
  protected void peekChargesNothing(String algorithm) {
    RateLimiter limiter = limiter("2/min " + algorithm);
    assertThat(limiter.peek("k").remaining()).isEqualTo(2);
    limiter.tryAcquire("k");
    limiter.refund("k", limiter.peek("k"));
    assertThat(limiter.peek("k").remaining()).isEqualTo(1);
    assertThat(admitted(limiter, 3)).isEqualTo(1);
    assertThat(limiter.peek("k").allowed()).isFalse();
  }

  @EveryAlgorithm
  protected void aRefundCountsOnceAndOnlyWhileTheChargeDoes(String algorithm) {
    RateLimiter limiter = limiter("10/min " + algorithm);
    Decision stale = limiter.tryAcquire("k", 4);
    clock.advanceSeconds(120);
    Decision fresh = limiter.tryAcquire("k", 3);
    limiter.tryAcquire("k", 7);
    limiter.refund("k", limiter.tryAcquire("k"));
    limiter.refund("k", stale);
    assertThat(limiter.peek("k").remaining()).isZero();
    limiter.refund("k", fresh);
    limiter.refund("k", fresh);
    assertThat(admitted(limiter, 5)).isEqualTo(3);
  }

  @EveryAlgorithm
  protected void resetForgetsOneKey(String algorithm) {
    RateLimiter limiter = limiter("2/min " + algorithm + ", 3/h");
    admitted(limiter, 3);
    limiter.tryAcquire("other", 2);
    limiter.reset("k");
    assertThat(admitted(limiter, 3)).isEqualTo(2);
    assertThat(limiter.tryAcquire("other").allowed()).isFalse();
  }

  @EveryAlgorithm
  protected void aChangedLimitKeepsWhatWasUsed(String algorithm) {
    limiter("10/min " + algorithm).tryAcquire("k", 8);
    assertThat(limiter("20/min " + algorithm).peek("k").remaining()).isEqualTo(12);
    assertThat(limiter("5/min " + algorithm).tryAcquire("k").remaining()).isZero();
  }

  @EveryAlgorithm
  protected void usageCanBeRaisedPastTheLimitButNotLowered(String algorithm) {
    Charge charge = charge("test", "10/min " + algorithm, "k", 1);
    charge.counters().raiseUsage("k", charge.allowance(), 6);
    charge.counters().raiseUsage("k", charge.allowance(), 2);
    assertThat(limiter("10/min " + algorithm).peek("k").remaining()).isEqualTo(4);
    charge.counters().raiseUsage("k", charge.allowance(), 25);
    assertThat(limiter("30/min " + algorithm).peek("k").remaining()).isEqualTo(5);
  }

  @Test
  protected void aLoweredLogWaitsForEnoughHitsToExpire() {
    RateLimiter before = limiter("10/min sliding-log");
    for (int second = 0; second < 10; second++) {
      before.tryAcquire("k");
      clock.advanceSeconds(1);
    }
    Decision decision = limiter("5/min sliding-log").tryAcquire("k");
    assertThat(decision.remaining()).isZero();
    assertThat(decision.retryAfter()).isEqualTo(Duration.ofSeconds(55));
  }

  @Test
  protected void theWeightedWindowWaitsIntoTheNextWindow() {
    RateLimiter limiter = limiter("10/min weighted-window");
    limiter.tryAcquire("k", 10);
    clock.advanceSeconds(30);
    assertThat(limiter.tryAcquire("k").retryAfter()).isEqualTo(Duration.ofSeconds(36));
  }

  @Test
  protected void theFixedWindowIsAlignedToTheEpoch() {
    RateLimiter limiter = limiter("10/min fixed-window");
    clock.advanceSeconds(45);
    limiter.tryAcquire("k", 10);
    assertThat(limiter.tryAcquire("k").retryAfter()).isEqualTo(Duration.ofSeconds(15));
  }

  @Test
  protected void theLeakyBucketAdmitsItsDepthAndThenItsRate() {
    RateLimiter limiter = limiter("2/s leaky-bucket burst=40");
    assertThat(admitted(limiter, 50)).isEqualTo(40);
    for (int second = 0; second < 5; second++) {
      clock.advanceSeconds(1);
      assertThat(admitted(limiter, 5)).isEqualTo(2);
    }
  }

  @Test
  protected void aPeekAtAFasterPlanDoesNotDrainTheBucket() {
    RateLimiter limiter = limiter("1/min token-bucket");
    limiter.tryAcquire("k");
    clock.advanceSeconds(1);
    assertThat(limiter("600/min token-bucket burst=1").peek("k").allowed()).isTrue();
    assertThat(limiter.tryAcquire("k").allowed()).isFalse();
  }

  @Test
  protected void aBucketThatNeverEmptiesStillForgetsOldCharges() {
    RateLimiter limiter = limiter("1/s token-bucket burst=10");
    Decision first = limiter.tryAcquire("k", 10);
    for (int second = 0; second < 10; second++) {
      clock.advanceSeconds(1);
      limiter.tryAcquire("k");
    }
    limiter.refund("k", first);
    assertThat(limiter.peek("k").remaining()).isZero();
  }

  @Test
  protected void aBucketWithAnAwkwardRateDoesNotDrift() {
    RateLimiter limiter = limiter("7/3s token-bucket burst=5");
    long total = admitted(limiter, 5);
    for (int step = 0; step < 3000; step++) {
      clock.advanceMillis(333);
      total += admitted(limiter, 2);
    }
    assertThat(total).isEqualTo(5 + 999 * 7 / 3);
  }

  @EveryAlgorithm
  protected void hugeLimitsAndLongIdlenessOverflowNothing(String algorithm) {
    long permits = 999_999_999_999_999L;
    RateLimiter limiter = limiter(permits + "/3650day " + algorithm);
    assertThat(limiter.tryAcquire("k", permits).allowed()).isTrue();
    assertThat(limiter.tryAcquire("k", permits).retryAfter())
        .isBetween(Duration.ofDays(1), Duration.ofDays(7300));
    clock.advance(Duration.ofDays(365 * 150));
    assertThat(limiter.tryAcquire("k").remaining()).isEqualTo(permits - 1);
  }

  @EveryAlgorithm
  protected void aClockThatStepsBackGivesNoFreshQuota(String algorithm) {
    RateLimiter limiter = limiter("5/min " + algorithm);
    admitted(limiter, 3);
    clock.advanceSeconds(-3600);
    assertThat(admitted(limiter, 5)).isEqualTo(2);
    assertThat(IntStream.range(0, 9).filter(i -> limiter.tryAcquire("new").allowed())).hasSize(5);
  }

  @Test
  protected void namesAndKeysDoNotRunTogether() {
    assertThat(limiter("a:b", "1/min").tryAcquire("c").allowed()).isTrue();
    assertThat(limiter("a", "1/min").tryAcquire("b:c").allowed()).isTrue();
    RateLimiter limiter = limiter("{a}", "1/min");
    String longKey = "x".repeat(16_384);
    for (String key : List.of("", "{a}", "a\r\nb", "ключ", longKey + "1", longKey + "2")) {
      assertThat(limiter.tryAcquire(key).allowed()).isTrue();
      assertThat(limiter.tryAcquire(key).allowed()).isFalse();
    }
  }
}
