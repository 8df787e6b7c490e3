package dev.limiter.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.client.SimulatedServer.Dialect;
import dev.limiter.client.SimulatedServer.Reply;
import dev.limiter.internal.memory.MemoryStore;
import dev.limiter.spi.Store;
import dev.limiter.testing.FakeClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Makes 500 calls through pacers, on a fake clock, with a seeded delay in each direction. */
final class Simulation {
  static final int CALLS = 500;

  private final FakeClock clock = new FakeClock();
  private final SimulatedServer server;
  private final Dialect dialect;
  private final Random random;
  private int maxDelayMillis = 100;
  private int started;

  int served;
  int refused;
  double seconds;

  Simulation(SimulatedServer server, Dialect dialect, long seed) {
    this.server = server;
    this.dialect = dialect;
    this.random = new Random(new SplittableRandom(seed).nextLong());
  }

  Simulation maxDelayMillis(int maxDelayMillis) {
    this.maxDelayMillis = maxDelayMillis;
    return this;
  }

  Simulation alreadySpent(int calls) {
    IntStream.range(0, calls).forEach(call -> server.call(0, dialect));
    return this;
  }

  /** Adds another program, which calls at random times. */
  Simulation rival(double callsPerSecond) {
    clock.after(
        (long) (random.nextExponential() / callsPerSecond * 1e9),
        () -> {
          server.call(now(), dialect);
          rival(callsPerSecond);
        });
    return this;
  }

  /** An empty limit means headers alone. */
  Simulation run(String limit, int nodes, int callers) {
    Store store = new MemoryStore(clock, clock);
    List<Dispatcher> dispatchers = new ArrayList<>();
    for (int node = 0; node < nodes; node++) {
      Pacer.Builder builder =
          Pacer.builder().store(store).clock(clock, clock).maxWait(Duration.ofHours(2));
      dispatchers.add((limit.isEmpty() ? builder : builder.limit(limit)).build().dispatcher);
    }
    for (int caller = 0; caller < callers; caller++) {
      nextCall(dispatchers.get(caller % nodes));
    }
    while (served < CALLS && now() < 7200) {
      clock.advanceSeconds(1);
    }
    assertThat(served).as("calls served").isEqualTo(CALLS);
    return this;
  }

  private void nextCall(Dispatcher node) {
    if (started++ < CALLS) {
      attempt(node);
    }
  }

  private void attempt(Dispatcher node) {
    var unused =
        node.acquireAsync("shop", node.maxWait(), Turn.OWN_CALL, turn -> turn)
            .thenAccept(turn -> travel(() -> arrive(node, turn)));
  }

  private void arrive(Dispatcher node, Turn turn) {
    Reply reply = server.call(now(), dialect);
    travel(
        () -> {
          node.observe("shop", turn, reply.status(), reply.headers());
          if (reply.status() == 200) {
            served++;
            seconds = now();
            nextCall(node);
          } else {
            refused++;
            attempt(node);
          }
        });
  }

  private void travel(Runnable onArrival) {
    clock.after(random.nextLong(MILLISECONDS.toNanos(maxDelayMillis)), onArrival);
  }

  private double now() {
    return (clock.nanoTime() - FakeClock.START_NANOS) / 1e9;
  }
}
