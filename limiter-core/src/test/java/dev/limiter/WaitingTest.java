package dev.limiter;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.testing.FakeClock;
import dev.limiter.testing.Racers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitingTest {
  private static final Duration HOUR = Duration.ofHours(1);

  private final FakeClock clock = new FakeClock();
  private final List<String> served = new ArrayList<>();

  private RateLimiter.Builder builder(String limit) {
    return RateLimiter.builder().limit(limit).epochNanos(clock).timer(clock);
  }

  /** Notes the name and the second at which the waiter is answered. */
  private CompletableFuture<Decision> enqueue(
      RateLimiter limiter, String name, long cost, Duration maxWait) {
    CompletableFuture<Decision> future = limiter.acquireAsync("k", cost, maxWait);
    var unused =
        future.thenAccept(
            decision ->
                served.add(
                    name
                        + (decision.allowed() ? "@" : "!")
                        + (clock.getAsLong() - FakeClock.START_NANOS) / 1_000_000_000));
    return future;
  }

  private void enqueueAll(RateLimiter limiter, String names, Duration maxWait) {
    names
        .chars()
        .forEach(
            name -> {
              var unused = enqueue(limiter, Character.toString(name), 1, maxWait);
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2/10s                      | a@0 b@0 c@10 d@10 e@20
          2/10s sliding-log          | a@0 b@0 c@10 d@10 e@20
          2/10s fixed-window         | a@0 b@0 c@10 d@10 e@20
          2/10s weighted-window      | a@0 b@0 c@15 d@20 e@30
          2/10s token-bucket         | a@0 b@0 c@5 d@10 e@15
          2/10s leaky-bucket burst=1 | a@0 b@5 c@10 d@15 e@20
          2/10s, 3/min               | a@0 b@0 c@10 d@60 e@60
          """)
  void waitersAreServedInOrderAsSoonAsTheyCanBe(String limit, String timeline) {
    enqueueAll(builder(limit).build(), "abcde", HOUR);
    clock.advance(HOUR);
    assertThat(String.join(" ", served)).isEqualTo(timeline);
    assertThat(clock.scheduledCount()).as("no polling").isLessThanOrEqualTo(8);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2/10s                      | a@0 b@0 e!0 f!0 c@10 d@10
          2/10s fixed-window         | a@0 b@0 e!0 f!0 c@10 d@10
          2/10s token-bucket         | a@0 b@0 e!0 f!0 c@5 d@10
          2/10s leaky-bucket burst=1 | a@0 d!0 e!0 f!0 b@5 c@10
          """)
  void aWaitThatCannotSucceedFailsAtOnce(String limit, String timeline) {
    enqueueAll(builder(limit).build(), "abcdef", Duration.ofSeconds(10));
    clock.advance(HOUR);
    assertThat(String.join(" ", served)).isEqualTo(timeline);
  }

  @Test
  void aRefusalTellsHowLongTheLineIs() {
    RateLimiter limiter = builder("1/s leaky-bucket").build();
    enqueueAll(limiter, "abcd", HOUR);
    assertThat(limiter.acquireAsync("k", Duration.ZERO).join().retryAfter())
        .isEqualTo(Duration.ofSeconds(4));
    assertThat(limiter.acquireAsync("k", 2, HOUR).join().retryAfter()).isEqualTo(Decision.NEVER);
    assertThat(limiter.acquireAsync("other", Duration.ZERO).join().allowed()).isTrue();
  }

  @Test
  void aSmallCostDoesNotOvertakeALargeOne() {
    RateLimiter limiter = builder("1/s token-bucket burst=10").build();
    limiter.tryAcquire("k", 8);
    var unused = enqueue(limiter, "large", 10, HOUR);
    enqueueAll(limiter, "s", HOUR);
    clock.advance(HOUR);
    assertThat(served).containsExactly("large@8", "s@9");
  }

  @Test
  void cancelledWaitersCostNothing() {
    RateLimiter limiter = builder("1/s token-bucket burst=10").build();
    limiter.tryAcquire("k", 10);
    CompletableFuture<Decision> head = enqueue(limiter, "head", 10, HOUR);
    CompletableFuture<Decision> second = enqueue(limiter, "second", 10, HOUR);
    enqueueAll(limiter, "c", HOUR);
    clock.advanceSeconds(3);
    second.cancel(false);
    head.cancel(false);
    assertThat(served).containsExactly("c@3");
    assertThat(limiter.peek("k").remaining()).isEqualTo(2);
  }

  @Test
  void anInterruptedWaiterCostsNothing() throws Exception {
    RateLimiter limiter = builder("1/min").build();
    limiter.tryAcquire("k");
    AtomicBoolean interrupted = new AtomicBoolean();
    Thread waiter =
        new Thread(
            () -> {
              try {
                limiter.acquire("k", HOUR);
              } catch (InterruptedException e) {
                interrupted.set(true);
              }
            });
    waiter.start();
    while (clock.scheduledCount() == 0) {
      Thread.onSpinWait();
    }
    waiter.interrupt();
    waiter.join();
    clock.advanceSeconds(60);
    assertThat(interrupted).isTrue();
    assertThat(limiter.peek("k").remaining()).isEqualTo(1);
  }

  @Test
  void pastTheCapCallersAreRefused() {
    RateLimiter limiter = builder("1/s").maxWaiters(2).build();
    enqueueAll(limiter, "abcd", HOUR);
    clock.advanceSeconds(1);
    enqueueAll(limiter, "e", HOUR);
    clock.advance(HOUR);
    assertThat(served).containsExactly("a@0", "d!0", "b@1", "c@2", "e@3");
  }

  @Test
  void aWaiterGivesUpOnTimeWhenOthersTakeThePermits() {
    RateLimiter limiter = builder("1/s token-bucket burst=10").build();
    limiter.tryAcquire("k", 10);
    var unused = enqueue(limiter, "large", 10, HOUR);
    enqueueAll(limiter, "s", Duration.ofSeconds(12));
    clock.advanceSeconds(9);
    limiter.tryAcquire("k", 9);
    clock.advance(HOUR);
    assertThat(served).containsExactly("s!12", "large@19");
  }

  @Test
  void aRefundOrAResetWakesTheLine() {
    RateLimiter limiter = builder("1/min").build();
    Decision first = limiter.tryAcquire("k");
    enqueueAll(limiter, "ab", HOUR);
    limiter.refund("k", first);
    limiter.reset("k");
    assertThat(served).containsExactly("a@0", "b@0");
  }

  @Test
  void tenThousandWaitersNeedNoThreadsAndNoStack() {
    RateLimiter limiter = builder("10000/min").build();
    limiter.tryAcquire("k", 10_000);
    enqueueAll(limiter, "w".repeat(10_000), HOUR);
    clock.advanceSeconds(60);
    assertThat(served).hasSize(10_000).containsOnly("w@60");
  }

  @Test
  void racingWaitersOnTheRealTimerAreAllServed() {
    RateLimiter limiter = RateLimiter.of("20/10ms");
    assertThat(Racers.count(8, 100, thread -> limiter.acquireAsync("k", HOUR).join().allowed()))
        .isEqualTo(800);
  }

  @Test
  @org.junit.jupiter.api.condition.EnabledForJreRange(minVersion = 21)
  void tenThousandVirtualThreadsWaitAtOnce() throws Exception {
    RateLimiter limiter = builder("10000/min").build();
    limiter.tryAcquire("k", 10_000);
    ExecutorService threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    List<Future<Decision>> waits =
        IntStream.range(0, 10_000)
            .mapToObj(i -> threads.submit(() -> limiter.acquire("k", HOUR)))
            .toList();
    while (clock.scheduledCount() < 10_000) {
      Thread.sleep(1); // Each waiter sets one timer as it joins.
    }
    assertThat(waits).noneMatch(Future::isDone);
    clock.advanceSeconds(60);
    for (Future<Decision> wait : waits) {
      assertThat(wait.get(1, MINUTES).allowed()).isTrue();
    }
    threads.shutdown();
  }
}
