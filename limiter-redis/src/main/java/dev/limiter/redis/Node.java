package dev.limiter.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.limiter.internal.Timer;
import dev.limiter.internal.memory.MemoryStore;
import dev.limiter.redis.Exchange.Part;
import dev.limiter.redis.Request.Answer;
import dev.limiter.redis.Request.Verb;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Counters;
import dev.limiter.spi.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One member of a fleet. It decides by itself when it may, and asks Redis when it must. */
@SuppressWarnings("FutureReturnValueIgnored") // What Redis misses in an outage is let go.
final class Node {
  private final Membership membership;
  private final Backend backend;
  private final KeyFormat keys;
  private final LongSupplier clock;
  private final Timer timer;
  private final Fallback fallback;
  private final Exchange exchange;
  private final Map<String, RedisCounters> tables = new ConcurrentHashMap<>();

  Node(
      Backend backend,
      KeyFormat keys,
      Membership membership,
      LongSupplier clock,
      Timer timer,
      RedisStore.OnFailure onFailure) {
    this.backend = backend;
    this.keys = keys;
    this.membership = membership;
    this.clock = clock;
    this.timer = timer;
    this.fallback = new Fallback(onFailure, new MemoryStore(clock, timer), membership);
    this.exchange = new Exchange(backend, membership, fallback, clock);
  }

  Counters counters(String name, Allowance allowance, long maxKeys) {
    return tables.computeIfAbsent(
        KeyFormat.suffix(name, allowance),
        unused ->
            new RedisCounters(
                this,
                keys,
                name,
                allowance,
                maxKeys,
                fallback.shadow(name, allowance, maxKeys),
                timer));
  }

  CompletableFuture<List<Outcome>> tryAcquireAll(List<Charge> charges) {
    KeyState[] states = states(charges);
    long nowNanos = clock.getAsLong();
    List<Outcome> outcomes = repeatRefusal(charges, states, nowNanos);
    if (outcomes == null && backend.isUp()) {
      outcomes = takeOnCredit(charges, states, nowNanos);
    }
    return outcomes != null
        ? completedFuture(outcomes)
        : ask(Verb.CHARGE, charges, states, nowNanos);
  }

  CompletableFuture<List<Outcome>> peekAll(List<Charge> charges) {
    return ask(Verb.PEEK, charges, states(charges), clock.getAsLong());
  }

  private static KeyState[] states(List<Charge> charges) {
    KeyState[] states = new KeyState[charges.size()];
    for (int i = 0; i < states.length; i++) {
      states[i] = ((RedisCounters) charges.get(i).counters()).states.get(charges.get(i).key());
    }
    return states;
  }

  private static @Nullable List<Outcome> repeatRefusal(
      List<Charge> charges, KeyState[] states, long nowNanos) {
    Outcome[] outcomes = null;
    for (int i = 0; i < states.length; i++) {
      Outcome refusal;
      synchronized (states[i]) {
        refusal =
            states[i].refusals.recall(charges.get(i).allowance(), charges.get(i).cost(), nowNanos);
      }
      if (refusal != null) {
        outcomes = outcomes == null ? new Outcome[states.length] : outcomes;
        outcomes[i] = refusal;
      }
    }
    for (int i = 0; outcomes != null && i < states.length; i++) {
      outcomes[i] =
          outcomes[i] != null ? outcomes[i] : fromView(charges.get(i), states[i], nowNanos, null);
    }
    return outcomes == null ? null : Arrays.asList(outcomes);
  }

  private static Outcome fromView(
      Charge charge, KeyState state, long nowNanos, @Nullable Receipt receipt) {
    Allowance allowance = charge.allowance();
    synchronized (state) {
      Credit credit = state.credit;
      Outcome.Status status =
          credit.hasView(allowance, nowNanos) ? Outcome.Status.FITS : Outcome.Status.UNCOUNTED;
      return new Outcome(
          allowance,
          status,
          charge.cost(),
          credit.remaining(allowance),
          credit.resetNanos(allowance, nowNanos),
          0,
          receipt);
    }
  }

  /** A request uses credit only if every one of its limits has it. */
  private @Nullable List<Outcome> takeOnCredit(
      List<Charge> charges, KeyState[] states, long nowNanos) {
    Credit.Report[] reports = new Credit.Report[states.length];
    for (int i = 0; i < states.length; i++) {
      Credit.Report report = tryTake(charges.get(i), states[i], nowNanos);
      if (report == null) {
        for (int taken = 0; taken < i; taken++) {
          takeBack(
              states[taken],
              reports[taken],
              charges.get(taken).allowance(),
              charges.get(taken).cost());
        }
        return null;
      }
      reports[i] = report;
    }
    Outcome[] outcomes = new Outcome[states.length];
    for (int i = 0; i < states.length; i++) {
      KeyState state = states[i];
      Receipt receipt =
          new Receipt(state, reports[i], false, fallback.note(state, charges.get(i)), null);
      outcomes[i] = fromView(charges.get(i), state, nowNanos, receipt);
      arrangeReport(state);
    }
    return Arrays.asList(outcomes);
  }

  private Credit.@Nullable Report tryTake(Charge charge, KeyState state, long nowNanos) {
    long credit = membership.credit(charge.allowance(), nowNanos);
    if (credit == 0) {
      return null;
    }
    synchronized (state) {
      state.noteAllowance(charge.allowance());
      return membership.isUnbrokenSince(state.credit.viewAskedNanos())
          ? state.credit.tryTake(charge.allowance(), charge.cost(), credit, nowNanos)
          : null;
    }
  }

  private void arrangeReport(KeyState state) {
    boolean now;
    synchronized (state) {
      now = state.credit.shouldReportNow();
      if (!now) {
        state.owner.reporter.schedule(state);
      }
    }
    if (now) {
      report(List.of(state));
    }
  }

  /** While Redis is down the permits stay where they are, for {@link #recover} to find. */
  CompletableFuture<?> report(List<KeyState> states) {
    if (!backend.isUp()) {
      return completedFuture(false);
    }
    List<Part> parts = new ArrayList<>(states.size());
    states.forEach(state -> parts.add(new Part(state, state.allowance, 0, 0)));
    return exchange.send(Verb.PEEK, parts).exceptionally(failure -> List.of());
  }

  private CompletableFuture<List<Outcome>> ask(
      Verb verb, List<Charge> charges, KeyState[] states, long askedNanos) {
    if (!backend.isUp()) {
      return completedFuture(fallBack(verb, charges, states, false));
    }
    List<Part> parts = new ArrayList<>(states.length);
    int[] generations = new int[states.length];
    for (int i = 0; i < states.length; i++) {
      parts.add(new Part(states[i], charges.get(i).allowance(), charges.get(i).cost(), 0));
      synchronized (states[i]) {
        generations[i] = states[i].refusals.generation();
      }
    }
    return exchange
        .send(verb, parts)
        .handle(
            (answers, failure) -> {
              long nowNanos = clock.getAsLong();
              if (verb == Verb.CHARGE) {
                oncePerRule(states, counters -> counters.countWait(nowNanos - askedNanos));
              }
              if (answers == null) {
                return fallBack(verb, charges, states, Request.Failure.mayHaveRun(failure));
              }
              List<Outcome> outcomes = outcomes(verb, charges, states, answers);
              for (int i = 0; verb == Verb.CHARGE && i < states.length; i++) {
                synchronized (states[i]) {
                  states[i].refusals.learn(outcomes.get(i), generations[i], askedNanos, nowNanos);
                }
              }
              return outcomes;
            });
  }

  private List<Outcome> outcomes(
      Verb verb, List<Charge> charges, KeyState[] states, List<Answer> answers) {
    boolean charged = verb == Verb.CHARGE;
    for (int i = 0; i < states.length; i++) {
      charged &= answers.get(i).fits();
    }
    Outcome[] outcomes = new Outcome[states.length];
    for (int i = 0; i < states.length; i++) {
      Charge charge = charges.get(i);
      Answer answer = answers.get(i);
      outcomes[i] =
          new Outcome(
              charge.allowance(),
              answer.fits() ? Outcome.Status.FITS : Outcome.Status.EXCEEDS,
              charge.cost(),
              Math.max(0, charge.allowance().capacity() - answer.used()),
              answer.waitNanos(),
              answer.receipt(),
              charged
                  ? new Receipt(states[i], null, true, fallback.note(states[i], charge), null)
                  : null);
    }
    return Arrays.asList(outcomes);
  }

  private List<Outcome> fallBack(
      Verb verb, List<Charge> charges, KeyState[] states, boolean mayHaveRun) {
    if (verb == Verb.CHARGE) {
      oncePerRule(states, RedisCounters::countFallback);
    }
    return fallback.decide(charges, states, verb == Verb.CHARGE, mayHaveRun);
  }

  /** A rule's figures are the sum over its limits, which come one after another. */
  private static void oncePerRule(KeyState[] states, Consumer<RedisCounters> count) {
    for (int i = 0; i < states.length; i++) {
      if (i == 0 || !states[i].owner.name.equals(states[i - 1].owner.name)) {
        count.accept(states[i].owner);
      }
    }
  }

  void refund(Outcome charged) {
    if (charged.issuer() instanceof Receipt receipt) {
      fallback.refund(receipt);
      if (receipt.report() != null) {
        takeBack(receipt.state(), receipt.report(), charged.allowance(), charged.cost());
      } else if (receipt.inRedis()) {
        adjust(
            Verb.REFUND,
            new Part(receipt.state(), charged.allowance(), charged.cost(), charged.receipt()));
      }
    }
  }

  private void takeBack(KeyState state, Credit.Report report, Allowance allowance, long cost) {
    synchronized (state) {
      if (state.credit.tryTakeBack(report, cost)) {
        return;
      }
    }
    report.receipt.thenAccept(
        receipt -> adjust(Verb.REFUND, new Part(state, allowance, cost, receipt)));
  }

  void raiseUsage(KeyState state, Allowance allowance, long used) {
    fallback.raiseUsage(state, allowance, used);
    adjust(Verb.RAISE, new Part(state, allowance, used, 0));
  }

  void reset(KeyState state, Allowance shape) {
    fallback.reset(state);
    try {
      adjust(Verb.RESET, new Part(state, shape, 0, 0)).join();
    } catch (CompletionException e) {
      throw new IllegalStateException("Redis is down, so the key was reset on this node alone", e);
    }
  }

  private CompletableFuture<?> adjust(Verb verb, Part part) {
    CompletableFuture<?> sent = exchange.send(verb, List.of(part));
    synchronized (part.state()) {
      part.state().refusals.forget();
    }
    return sent;
  }

  /** Lines up what Redis missed while it was down. */
  void recover() {
    for (RedisCounters counters : tables.values()) {
      for (KeyState state : counters.states.all()) {
        synchronized (state) {
          if (state.owes || state.credit.hasUnsent()) {
            counters.reporter.schedule(state);
          }
        }
      }
    }
  }

  /** Reports all credit before leaving, since the others' credit grows once this node is gone. */
  CompletableFuture<?> leave() {
    membership.giveUpCredit();
    return CompletableFuture.allOf(
            tables.values().stream()
                .map(counters -> counters.reporter.drain())
                .toArray(CompletableFuture[]::new))
        .thenCompose(drained -> membership.leave())
        .handle((left, failure) -> failure == null);
  }
}
