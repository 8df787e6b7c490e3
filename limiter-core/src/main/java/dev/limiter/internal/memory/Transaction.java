package dev.limiter.internal.memory;

import dev.limiter.spi.Allowance;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Outcome;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Charges several counters, all or none: lock them in a fixed order, check each, then commit. */
final class Transaction {
  /** One charge, and the counter it has found. */
  private static final class Step {
    final int position;
    final Charge charge;
    final MemoryCounters owner;
    Counter counter;

    /** False while {@link #counter} is a blank that stands in for a key not yet seen. */
    boolean stored;

    Counter judged;
    long nowNanos;
    int chores;

    Step(int position, Charge charge) {
      this.position = position;
      this.charge = charge;
      this.owner = (MemoryCounters) charge.counters();
      this.counter = find();
      this.judged = counter;
    }

    Counter find() {
      Counter found = owner.cache.find(charge.key());
      stored = found != null;
      return found != null ? found : Counter.create(charge.allowance().kind());
    }

    boolean locksAfter(Step other) {
      return owner == other.owner
          ? charge.key().compareTo(other.charge.key()) > 0
          : owner.lockRank > other.owner.lockRank;
    }
  }

  private Transaction() {}

  static List<Outcome> run(List<Charge> charges, boolean commit, LongSupplier clock) {
    Step[] steps = inLockOrder(charges);
    while (true) {
      Outcome[] outcomes = attempt(steps, commit, clock.getAsLong());
      for (Step step : steps) {
        step.owner.cache.doChores(step.charge.key(), step.stored ? step.chores : 0);
      }
      if (outcomes != null) {
        return Arrays.asList(outcomes);
      }
      for (Step step : steps) {
        step.counter =
            commit
                ? step.owner.cache.getOrCreate(step.charge.key(), step.charge.allowance())
                : step.find();
        step.stored |= commit;
      }
    }
  }

  /**
   * Returns null if a counter was evicted, or must be stored first. New keys are stored only once
   * the request is known to fit, so refused requests cannot fill the cache.
   */
  private static Outcome @Nullable [] attempt(Step[] steps, boolean commit, long nowNanos) {
    int locked = 0;
    try {
      boolean charge = commit;
      boolean allStored = true;
      for (Step step : steps) {
        if (!step.counter.lock()) {
          return null;
        }
        locked++;
        Allowance allowance = step.charge.allowance();
        step.judged = commit ? step.counter : step.counter.forPeek();
        step.nowNanos = step.judged.advance(nowNanos, allowance);
        long room = allowance.capacity() - step.judged.used(step.nowNanos, allowance);
        charge &= step.charge.cost() <= room;
        allStored &= step.stored;
      }
      if (charge && !allStored) {
        return null;
      }
      Outcome[] outcomes = new Outcome[steps.length];
      for (Step step : steps) {
        Charge asked = step.charge;
        outcomes[step.position] =
            MemoryCounters.decide(
                step.judged, step.nowNanos, asked.allowance(), asked.cost(), charge, Outcome::new);
      }
      return outcomes;
    } finally {
      for (int i = 0; i < locked; i++) {
        steps[i].chores = steps[i].counter.takeChores();
        steps[i].counter.unlock();
      }
    }
  }

  private static Step[] inLockOrder(List<Charge> charges) {
    Step[] steps = new Step[charges.size()];
    for (int i = 0; i < steps.length; i++) {
      Step step = new Step(i, charges.get(i));
      int slot = i;
      for (; slot > 0 && !step.locksAfter(steps[slot - 1]); slot--) {
        Step earlier = steps[slot - 1];
        if (!earlier.locksAfter(step)) {
          throw new IllegalArgumentException("Two charges name the same counter");
        }
        steps[slot] = earlier;
      }
      steps[slot] = step;
    }
    return steps;
  }
}
