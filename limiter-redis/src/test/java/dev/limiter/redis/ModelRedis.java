package dev.limiter.redis;

import dev.limiter.internal.memory.MemoryStore;
import dev.limiter.redis.Request.Answer;
import dev.limiter.redis.Request.Step;
import dev.limiter.redis.Request.Verb;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Counters;
import dev.limiter.spi.Outcome;
import dev.limiter.testing.FakeClock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the script should do, done with the Java counters. */
final class ModelRedis {
  private static final long BOUNDLESS = Long.MAX_VALUE / 2;

  private final FakeClock clock;
  private final MemoryStore memory;
  private final Map<Long, Long> lapseNanosByNode = new HashMap<>();
  private long runs;

  ModelRedis(FakeClock clock) {
    this.clock = clock;
    this.memory = new MemoryStore(clock, new FakeClock());
  }

  List<Answer> run(Request request) {
    runs++;
    if (request.verb == Verb.JOIN || request.verb == Verb.LEAVE) {
      return List.of(heartbeat(request.verb, request.steps.get(0)));
    }
    List<Long> reportReceipts =
        request.steps.stream().map(step -> change(request.verb, step)).toList();
    boolean asks = request.verb == Verb.CHARGE || request.verb == Verb.PEEK;
    List<Charge> charges =
        request.steps.stream()
            .map(step -> charge(step, step.allowance().capacity(), asks ? step.cost() : 0))
            .toList();
    List<Outcome> outcomes =
        (request.verb == Verb.CHARGE ? memory.tryAcquireAll(charges) : memory.peekAll(charges))
            .join();
    List<Answer> answers = new ArrayList<>();
    for (int i = 0; i < outcomes.size(); i++) {
      Outcome outcome = outcomes.get(i);
      long used =
          BOUNDLESS
              - memory
                  .peekAll(List.of(charge(request.steps.get(i), BOUNDLESS, 1)))
                  .join()
                  .get(0)
                  .remaining();
      long waitNanos =
          outcome.waitNanos() == Outcome.NEVER
              ? Outcome.NEVER
              : (outcome.waitNanos() + 999) / 1000 * 1000;
      answers.add(
          new Answer(
              outcome.allows(),
              used,
              waitNanos,
              outcome.receipt() / 1000,
              reportReceipts.get(i),
              runs));
    }
    return answers;
  }

  /** Does what comes before the verdict, and returns the receipt of any report. */
  private long change(Verb verb, Step step) {
    Charge forced = charge(step, BOUNDLESS, step.extra());
    Counters counters = forced.counters();
    if (verb == Verb.REFUND) {
      counters.refund(
          forced.key(),
          new Outcome(
              charge(step, step.allowance().capacity(), 0).allowance(),
              Outcome.Status.FITS,
              step.cost(),
              0,
              0,
              step.extra() * 1000,
              null));
      return 0;
    }
    long receipt =
        step.extra() == 0
            ? 0
            : memory.tryAcquireAll(List.of(forced)).join().get(0).receipt() / 1000;
    if (verb == Verb.RAISE) {
      counters.raiseUsage(forced.key(), forced.allowance(), step.cost());
    } else if (verb == Verb.RESET) {
      counters.reset(forced.key());
    }
    return receipt;
  }

  private Charge charge(Step step, long capacity, long cost) {
    Allowance asked = step.allowance();
    Allowance allowance =
        new Allowance(
            asked.limit(),
            asked.kind(),
            asked.permits(),
            asked.windowNanos(),
            capacity,
            Script.subWindowSlack(asked),
            5 * asked.windowNanos());
    return new Charge(memory.counters("", allowance, 1000), step.key().name(), allowance, cost);
  }

  private Answer heartbeat(Verb verb, Step step) {
    lapseNanosByNode.values().removeIf(lapseNanos -> lapseNanos <= clock.getAsLong());
    boolean isNew = lapseNanosByNode.remove(step.extra()) == null;
    if (verb == Verb.JOIN) {
      lapseNanosByNode.put(step.extra(), clock.getAsLong() + step.allowance().windowNanos());
    }
    return new Answer(isNew, lapseNanosByNode.size(), 0, 0, 0, 0);
  }
}
