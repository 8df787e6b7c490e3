package dev.limiter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.internal.BoundLimit;
import dev.limiter.internal.WaitingRoom;
import dev.limiter.internal.memory.MemoryStore;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Counters;
import dev.limiter.spi.Outcome;
import dev.limiter.spi.Store;
import dev.limiter.testing.FakeClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A remote store's refusal of one caller can arrive after its refusal of the next. */
class LateRefusalTest {
  private final FakeClock clock = new FakeClock();
  private final MemoryStore memory = new MemoryStore(clock, clock);
  private final List<Charge> charges =
      BoundLimit.charges(BoundLimit.bindAll(memory, "a", Limit.parseAll("1/s"), 10), "k", 1);
  private final CompletableFuture<Boolean> firstReply = new CompletableFuture<>();
  private final WaitingRoom room = new WaitingRoom(new SlowAtFirst(), clock);

  private final class SlowAtFirst implements Store {
    private int calls;

    @Override
    public Counters counters(String name, Allowance allowance, long maxKeys) {
      return memory.counters(name, allowance, maxKeys);
    }

    @Override
    public CompletableFuture<List<Outcome>> tryAcquireAll(List<Charge> asked) {
      CompletableFuture<List<Outcome>> answer = memory.tryAcquireAll(asked);
      return calls++ == 0 ? firstReply.thenCompose(sent -> answer) : answer;
    }

    @Override
    public CompletableFuture<List<Outcome>> peekAll(List<Charge> asked) {
      return memory.peekAll(asked);
    }

    @Override
    public void close() {}
  }

  private CompletableFuture<Boolean> waitAtMost(long millis) {
    return room.acquireAsync(
        WaitingRoom.Ticket.of(charges, Duration.ofMillis(millis), 10), Outcome::allAllow);
  }

  @Test
  void theEarlierCallerIsServedFirstAndTheOtherKeepsItsDeadline() {
    memory.tryAcquireAll(charges).join();
    CompletableFuture<Boolean> earlier = waitAtMost(5000);
    CompletableFuture<Boolean> later = waitAtMost(1500);
    firstReply.complete(true);
    clock.advanceMillis(1000);
    assertThat(earlier).isCompletedWithValue(true);
    clock.advanceMillis(500);
    assertThat(later).isCompletedWithValue(false);
  }
}
