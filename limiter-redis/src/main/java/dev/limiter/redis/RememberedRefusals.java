package dev.limiter.redis;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.limiter.spi.Allowance;
import dev.limiter.spi.Outcome;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Redis's recent refusals of one key, which the node repeats by itself: until the retry time, or
 * for a second, so that refunds and resets made elsewhere are soon seen.
 *
 * <p>A refusal is repeated only for the same cost. A greater cost would be refused too, but its
 * wait may be much longer, and only Redis knows it.
 *
 * <p>Guarded by the monitor of the {@link KeyState} that owns it.
 */
final class RememberedRefusals {
  private static final long LONGEST_NANOS = SECONDS.toNanos(1);
  private static final int MOST_COSTS = 8;

  private record Memory(Outcome refusal, long askedNanos, long answeredNanos) {
    boolean holdsAt(long nowNanos) {
      long ageNanos = nowNanos - askedNanos;
      return ageNanos >= 0 && ageNanos < Math.min(refusal.waitNanos(), LONGEST_NANOS);
    }
  }

  private List<Memory> memories = List.of();

  /** Changes when permits come back, which outdates the refusals still on their way. */
  private int generation;

  int generation() {
    return generation;
  }

  void forget() {
    memories = List.of();
    generation++;
  }

  /** Takes Redis's answer to a charge. */
  void learn(Outcome outcome, int askedInGeneration, long askedNanos, long nowNanos) {
    if (outcome.issuer() != null && !memories.isEmpty()) {
      memories = List.of(); // Permits were taken, so the remembered waits may be too short.
    } else if (!outcome.allows() && askedInGeneration == generation) {
      List<Memory> kept = new ArrayList<>(List.of(new Memory(outcome, askedNanos, nowNanos)));
      for (Memory memory : memories) {
        if (kept.size() < MOST_COSTS
            && memory.holdsAt(nowNanos)
            && memory.refusal.cost() != outcome.cost()) {
          kept.add(memory);
        }
      }
      memories = kept;
    }
  }

  @Nullable Outcome recall(Allowance allowance, long cost, long nowNanos) {
    for (int i = 0; i < memories.size(); i++) {
      Memory memory = memories.get(i);
      Outcome refusal = memory.refusal;
      if (refusal.cost() == cost
          && memory.holdsAt(nowNanos)
          && refusal.allowance().equals(allowance)) {
        long waitNanos =
            refusal.waitNanos() == Outcome.NEVER
                ? Outcome.NEVER
                : refusal.waitNanos() - (nowNanos - memory.answeredNanos);
        return new Outcome(
            allowance, Outcome.Status.EXCEEDS, cost, refusal.remaining(), waitNanos, 0, null);
      }
    }
    return null;
  }
}
