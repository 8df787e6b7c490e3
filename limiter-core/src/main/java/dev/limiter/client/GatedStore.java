package dev.limiter.client;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.limiter.spi.Allowance;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Counters;
import dev.limiter.spi.Outcome;
import dev.limiter.spi.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Puts each key's gate in front of a store, so that one line of waiters serves both. */
final class GatedStore implements Store {
  private final Store store;
  private final Function<String, Gate> gates;
  private final BiConsumer<String, Gate> onPlaceFreed;

  GatedStore(Store store, Function<String, Gate> gates, BiConsumer<String, Gate> onPlaceFreed) {
    this.store = store;
    this.gates = gates;
    this.onPlaceFreed = onPlaceFreed;
  }

  @Override
  public Counters counters(String name, Allowance allowance, long maxKeys) {
    return store.counters(name, allowance, maxKeys);
  }

  /** Whoever is allowed holds a place in the gate, and must {@link Gate#start} a turn. */
  @Override
  public CompletableFuture<List<Outcome>> tryAcquireAll(List<Charge> charges) {
    String key = charges.get(0).key();
    Gate gate = gates.apply(key);
    long waitNanos = gate.tryEnter();
    if (waitNanos > 0) {
      return completedFuture(charges.stream().map(charge -> refusal(charge, waitNanos)).toList());
    }
    return store
        .tryAcquireAll(charges)
        .thenApply(
            outcomes -> {
              if (!Outcome.allAllow(outcomes)) {
                gate.turnBack(OwnLimits.isPaused(outcomes));
                onPlaceFreed.accept(key, gate);
              }
              return outcomes;
            });
  }

  @Override
  public CompletableFuture<List<Outcome>> peekAll(List<Charge> charges) {
    Charge last = charges.get(charges.size() - 1);
    long waitNanos = gates.apply(last.key()).certainWaitNanos();
    return store
        .peekAll(charges)
        .thenApply(
            outcomes -> {
              List<Outcome> gated = new ArrayList<>(outcomes);
              Outcome pause = outcomes.get(gated.size() - 1);
              if (waitNanos > (pause.allows() ? 0 : pause.waitNanos())) {
                gated.set(gated.size() - 1, refusal(last, waitNanos));
              }
              return gated;
            });
  }

  private static Outcome refusal(Charge charge, long waitNanos) {
    return new Outcome(
        charge.allowance(), Outcome.Status.EXCEEDS, charge.cost(), 0, waitNanos, 0, null);
  }

  @Override
  public void close() {
    store.close();
  }
}
