package dev.limiter.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.within;

import dev.limiter.Limit;
import dev.limiter.internal.memory.MemoryStore;
import dev.limiter.testing.FakeClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PacerTest {
  private final FakeClock clock = new FakeClock();

  private Pacer.Builder builder() {
    return Pacer.builder().clock(clock, clock);
  }

  /** Asks for turns, each answered at once, and returns the list that their times are added to. */
  private List<Long> millisOfTurns(Pacer pacer, String key, int count) {
    List<Long> times = new ArrayList<>();
    long startNanos = clock.nanoTime();
    for (int i = 0; i < count; i++) {
      var unused =
          pacer
              .acquireAsync(key)
              .thenRun(
                  () -> {
                    times.add(NANOSECONDS.toMillis(clock.nanoTime() - startNanos));
                    pacer.observe(key, 200, Map.of());
                  });
    }
    return times;
  }

  private static Duration refusal(Pacer pacer) {
    return catchThrowableOfType(WaitTooLongException.class, () -> pacer.acquire("a")).retryAfter();
  }

  @Test
  void takesLimitsAsObjectsButNotNone() throws InterruptedException {
    Pacer pacer = Pacer.of(Limit.parse("100/s"), Limit.parse("1/day"));
    pacer.acquire("a");
    pacer.observe("a", 200, Map.of());
    assertThat(refusal(pacer)).isGreaterThan(Duration.ofHours(23));
    assertThatThrownBy(Pacer::of).hasMessageContaining("No limit was given");
  }

  @Test
  void pacesEachKeyByItself() {
    Pacer pacer = builder().limit("2/s leaky-bucket burst=3").build();
    List<Long> first = millisOfTurns(pacer, "a", 5);
    List<Long> second = millisOfTurns(pacer, "b", 1);
    clock.advanceSeconds(5);
    assertThat(first).containsExactly(0L, 0L, 0L, 500L, 1000L);
    assertThat(second).containsExactly(0L);
  }

  @Test
  void aShortPauseDoesNotSpendADailyBucket() {
    Pacer pacer = builder().limit("10/s, 1000/day token-bucket").build();
    pacer.observe("a", 429, Headers.of("Retry-After: 1"));
    List<Long> times = millisOfTurns(pacer, "a", 5);
    clock.advanceSeconds(3);
    assertThat(times).hasSize(5);
  }

  @Test
  void callsThatAreNeverObservedStopCountingOnceALaterOneIs() {
    Pacer pacer = builder().build();
    pacer.observe("a", 200, Headers.of("RateLimit: api;a=10;w=2"));
    IntStream.range(0, 10).forEach(i -> assertThat(pacer.acquireAsync("a")).isCompleted());
    clock.advanceSeconds(4);
    assertThatCode(() -> pacer.acquire("a")).doesNotThrowAnyException();
    pacer.observe("a", 200, Headers.of("RateLimit: api;a=9;w=2"));
    assertThat(IntStream.range(0, 9).mapToObj(i -> pacer.acquireAsync("a")))
        .allMatch(Future::isDone);
  }

  @Test
  void neverUsesTheTolerance() {
    Pacer pacer = builder().limit("100/s tolerance=50%").build();
    List<Long> early = millisOfTurns(pacer, "a", 1);
    clock.advanceMillis(900);
    List<Long> late = millisOfTurns(pacer, "a", 200);
    clock.advanceMillis(999);
    assertThat(early).hasSize(1);
    assertThat(late).hasSize(100);
  }

  @Test
  void theFirstCallGoesAloneUntilItIsAnswered() {
    Pacer pacer = builder().limit("100/s").build();
    assertThat(pacer.acquireAsync("a")).isCompleted();
    CompletableFuture<Void> second = pacer.acquireAsync("a");
    clock.advanceMillis(300);
    assertThat(second).isNotDone();
    pacer.observe("a", 200, Map.of());
    assertThat(second).isCompleted();
  }

  @Test
  void callsInFlightCountAgainstAReport() {
    Pacer pacer = builder().build();
    pacer.observe("a", 200, Headers.of("RateLimit: api;a=3;w=30"));
    List<CompletableFuture<Void>> turns =
        IntStream.range(0, 4).mapToObj(i -> pacer.acquireAsync("a")).toList();
    clock.advanceSeconds(29);
    assertThat(turns).filteredOn(Future::isDone).hasSize(3);
    clock.advanceSeconds(1);
    assertThat(turns.get(3)).isCompleted();
  }

  @Test
  void aTighterQuotaThanTheConfiguredOneIsKept() {
    Pacer pacer = builder().limit("1/s").maxWait(Duration.ofSeconds(10)).build();
    assertThat(pacer.acquireAsync("a")).isCompleted();
    pacer.observe("a", 200, Headers.of("RateLimit: second;a=0;w=1, day;a=0;w=5000"));
    assertThat(refusal(pacer)).isEqualTo(Duration.ofSeconds(5000));
  }

  @ParameterizedTest
  @CsvSource({"100/s, 1000", "100/s token-bucket, 1000", "100/s leaky-bucket burst=1, 899"})
  void neverObservingCostsOneSecond(String limit, int turnsInTenSeconds) {
    Pacer pacer = builder().limit(limit).build();
    List<CompletableFuture<Void>> turns =
        IntStream.range(0, 2000).mapToObj(i -> pacer.acquireAsync("a")).toList();
    clock.advanceSeconds(10);
    assertThat(turns.stream().filter(Future::isDone).count())
        .isBetween((long) turnsInTenSeconds, 1001L);
  }

  @Test
  void withNoLimitAnUnobservedCallHoldsTheNextForASecond() {
    Pacer pacer = builder().build();
    assertThat(pacer.acquireAsync("a")).isCompleted();
    List<Long> times = millisOfTurns(pacer, "a", 3);
    clock.advanceSeconds(2);
    assertThat(times).containsExactly(1000L, 1000L, 1000L);
  }

  @Test
  void aShortLongestWaitStillWaitsForTheFirstAnswer() {
    Pacer pacer = builder().maxWait(Duration.ofMillis(200)).build();
    assertThat(pacer.acquireAsync("a")).isCompleted();
    CompletableFuture<Void> second = pacer.acquireAsync("a");
    clock.advanceMillis(120);
    pacer.observe("a", 200, Map.of());
    assertThat(second).isCompleted();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRefusalPausesEveryNodeAndTheyResumeSpreadOut(boolean limited) {
    Pacer.Builder builder = builder().store(new MemoryStore(clock));
    Pacer refused = (limited ? builder.limit("1000/s") : builder).build();
    Pacer other = builder.build();
    refused.observe("a", 429, Headers.of("Retry-After: 2.0"));
    List<List<Long>> nodes = List.of(millisOfTurns(refused, "a", 5), millisOfTurns(other, "a", 5));
    assertThat(millisOfTurns(other, "b", 1)).containsExactly(0L);
    assertThat(millisOfTurns(builder.name("another API").build(), "a", 1)).containsExactly(0L);
    clock.advanceSeconds(5);
    assertThat(nodes)
        .allSatisfy(times -> assertThat(times).containsExactly(2000L, 2050L, 2095L, 2135L, 2171L));
  }

  @Test
  void aRefusalEmptiesTheBucketWhateverItsHeaderSays() {
    Pacer pacer = builder().limit("2/s leaky-bucket burst=40").build();
    pacer.observe("a", 429, Headers.of("Retry-After: 1.0", "X-Shopify-Shop-Api-Call-Limit: 1/40"));
    List<Long> times = millisOfTurns(pacer, "a", 4);
    clock.advanceSeconds(5);
    assertThat(times).containsExactly(1000L, 1050L, 1500L, 2000L);
  }

  @Test
  void retryAfterOverrulesTheReset() {
    Pacer pacer = builder().build();
    pacer.observe("a", 429, Headers.of("Retry-After: 2", "RateLimit: api;r=0;t=50"));
    List<Long> times = millisOfTurns(pacer, "a", 1);
    clock.advanceSeconds(60);
    assertThat(times).containsExactly(2000L);
  }

  @ParameterizedTest
  @CsvSource({"soon, 1000", "-1, 1000", "0, 1000", "0.000001, 100"})
  void refusalsInARowDoubleThePause(String retryAfter, long firstMillis) {
    Pacer pacer = builder().maxWait(Duration.ZERO).build();
    for (int doublings : List.of(0, 1, 2, 3, 4, 5, 6, 6)) {
      pacer.observe("a", 429, Headers.of("Retry-After: " + retryAfter));
      Duration pause = refusal(pacer);
      assertThat(pause).isEqualTo(Duration.ofMillis(firstMillis << doublings));
      clock.advance(pause);
    }
  }

  @Test
  void callsRefusedTogetherAreOneRefusal() throws InterruptedException {
    Pacer pacer = builder().maxWait(Duration.ZERO).build();
    pacer.observe("a", 200, Map.of());
    for (int i = 0; i < 8; i++) {
      pacer.acquire("a");
    }
    for (int i = 0; i < 8; i++) {
      clock.advanceMillis(1);
      pacer.observe("a", 429, Map.of());
    }
    assertThat(refusal(pacer)).isEqualTo(Duration.ofSeconds(1));
  }

  @Test
  void aLongPauseSendsTheWholeLineAwayAtOnce() {
    Pacer pacer = builder().limit("1/s").maxWait(Duration.ofSeconds(10)).build();
    pacer.observe("a", 200, Map.of());
    assertThat(pacer.acquireAsync("a")).isCompleted();
    List<CompletableFuture<Void>> line = List.of(pacer.acquireAsync("a"), pacer.acquireAsync("a"));
    pacer.observe("a", 429, Headers.of("Retry-After: 3600"));
    assertThat(line).allMatch(CompletableFuture::isCompletedExceptionally);
    assertThat(refusal(pacer).toMillis()).isCloseTo(3_600_000, within(1L));
  }

  @Test
  void aCancelledOrInterruptedWaiterCostsNothing() {
    Pacer pacer = builder().limit("1/s").build();
    millisOfTurns(pacer, "a", 1);
    pacer.acquireAsync("a").cancel(false);
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> pacer.acquire("a")).isInstanceOf(InterruptedException.class);
    List<Long> times = millisOfTurns(pacer, "a", 1);
    clock.advanceSeconds(5);
    assertThat(times).containsExactly(1000L);
  }

  @Test
  void waitersAndKeysAreBounded() {
    Pacer pacer = builder().limit("1/min").maxWaiters(1).maxKeys(100).build();
    millisOfTurns(pacer, "a", 2);
    assertThat(pacer.acquireAsync("a")).isCompletedExceptionally();
    IntStream.range(0, 5000).forEach(key -> pacer.observe("key" + key, 429, Map.of()));
    assertThat(pacer.dispatcher.keysHeld()).isLessThanOrEqualTo(100);
  }

  @Test
  void takesHeadersAsOtherClientsGiveThem() {
    Map<String, List<String>> headers = new HashMap<>();
    headers.put(null, List.of("HTTP/1.1 429"));
    headers.put("retry-after", Arrays.asList(null, "3"));
    headers.put("RETRY-AFTER", List.of("7"));
    Pacer pacer = builder().maxWait(Duration.ZERO).build();
    pacer.observe("a", 429, headers);
    assertThat(refusal(pacer)).isEqualTo(Duration.ofSeconds(7));
  }

  @Test
  void rejectsBadSettings() {
    assertThatThrownBy(() -> Pacer.of("2/fortnight")).hasMessageContaining("fortnight");
    assertThatThrownBy(() -> builder().retries(-1)).hasMessageContaining("retries");
    assertThatThrownBy(() -> builder().maxKeys(0)).hasMessageContaining("maxKeys");
    assertThatThrownBy(() -> builder().maxWait(Duration.ofSeconds(-1)))
        .hasMessageContaining("maxWait");
  }
}
