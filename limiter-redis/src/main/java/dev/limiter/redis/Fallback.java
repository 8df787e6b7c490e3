package dev.limiter.redis;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.limiter.internal.WideMath;
import dev.limiter.internal.memory.MemoryStore;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Counters;
import dev.limiter.spi.Outcome;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides while Redis is down.
 *
 * <p>Under the local policy, a node enforces its share of the limit against everything it has
 * admitted itself, before the outage too. What it admits meanwhile also goes into a second set of
 * counters, which forget by the same algorithm, so that only the last window is reported later.
 */
final class Fallback {
  private static final long RETRY_NANOS = SECONDS.toNanos(1);

  /** The in-memory counters that stand behind one set in Redis. They are keyed by fingerprint. */
  record Shadow(Counters admitted, Counters owed) {}

  private final RedisStore.OnFailure policy;
  private final MemoryStore memory;
  private final Membership membership;

  Fallback(RedisStore.OnFailure policy, MemoryStore memory, Membership membership) {
    this.policy = policy;
    this.memory = memory;
    this.membership = membership;
  }

  Shadow shadow(String name, Allowance shape, long maxKeys) {
    return new Shadow(
        memory.counters("admitted " + name, shape, maxKeys),
        memory.counters("owed " + name, shape, maxKeys));
  }

  /** Notes permits admitted while Redis is up. Returns the record, if one is kept. */
  @Nullable Outcome note(KeyState state, Charge charge) {
    return policy == RedisStore.OnFailure.LOCAL
        ? record(state.owner.shadow.admitted, state, charge)
        : null;
  }

  private static @Nullable Outcome record(Counters counters, KeyState state, Charge charge) {
    Outcome outcome =
        counters.tryAcquire(state.key.tag(), charge.allowance(), charge.cost(), Outcome::new);
    return outcome.allows() ? outcome : null;
  }

  /**
   * {@code mayHaveRun} says that Redis may have recorded this charge, so it must not be reported.
   */
  List<Outcome> decide(
      List<Charge> charges, KeyState[] states, boolean commit, boolean mayHaveRun) {
    if (policy != RedisStore.OnFailure.LOCAL) {
      return charges.stream().map(this::byPolicy).toList();
    }
    List<Charge> shares = new ArrayList<>(states.length);
    for (int i = 0; i < states.length; i++) {
      Charge charge = charges.get(i);
      shares.add(
          new Charge(
              states[i].owner.shadow.admitted,
              states[i].key.tag(),
              share(charge.allowance(), charge.cost()),
              charge.cost()));
    }
    List<Outcome> local = (commit ? memory.tryAcquireAll(shares) : memory.peekAll(shares)).join();
    boolean charged = commit && Outcome.allAllow(local);
    List<Outcome> outcomes = new ArrayList<>(states.length);
    for (int i = 0; i < states.length; i++) {
      Outcome outcome = local.get(i);
      Outcome owed = charged && !mayHaveRun ? owe(states[i], charges.get(i)) : null;
      Receipt receipt = charged ? new Receipt(states[i], null, false, outcome, owed) : null;
      outcomes.add(
          new Outcome(
              charges.get(i).allowance(),
              outcome.status(),
              outcome.cost(),
              outcome.remaining(),
              outcome.waitNanos(),
              0,
              receipt));
    }
    return outcomes;
  }

  private Outcome byPolicy(Charge charge) {
    Allowance allowance = charge.allowance();
    return policy == RedisStore.OnFailure.ALLOW
        ? new Outcome(
            allowance, Outcome.Status.UNCOUNTED, charge.cost(), allowance.capacity(), 0, 0, null)
        : new Outcome(
            allowance, Outcome.Status.UNAVAILABLE, charge.cost(), 0, RETRY_NANOS, 0, null);
  }

  /** A share is never less than one request's cost, or that request could never pass. */
  private Allowance share(Allowance whole, long cost) {
    long nodes = membership.nodes();
    long capacity = Math.max(whole.capacity() / nodes, Math.min(cost, whole.capacity()));
    long permits =
        whole.kind() == Allowance.Kind.BUCKET ? Math.max(1, whole.permits() / nodes) : capacity;
    long retentionNanos =
        Math.max(
            whole.retentionNanos(),
            Math.min(WideMath.ceil(capacity, whole.windowNanos(), permits), Long.MAX_VALUE / 8));
    return new Allowance(
        whole.limit(),
        whole.kind(),
        permits,
        whole.windowNanos(),
        capacity,
        whole.slack() / nodes,
        retentionNanos);
  }

  private static @Nullable Outcome owe(KeyState state, Charge charge) {
    synchronized (state) {
      if (!state.owes) {
        // What an earlier outage left has been reported.
        state.owner.shadow.owed.reset(state.key.tag());
        state.outageReport = null;
      }
      state.owes = true;
      state.noteAllowance(charge.allowance());
      return record(state.owner.shadow.owed, state, charge);
    }
  }

  /** Returns the permits of the last outage that still count. Needs the monitor. */
  long owed(KeyState state) {
    Charge probe = new Charge(state.owner.shadow.owed, state.key.tag(), state.allowance, 1);
    return state.allowance.capacity() - memory.peekAll(List.of(probe)).join().get(0).remaining();
  }

  void refund(Receipt receipt) {
    KeyState state = receipt.state();
    if (receipt.local() != null) {
      state.owner.shadow.admitted.refund(state.key.tag(), receipt.local());
    }
    if (receipt.owed() != null) {
      state.owner.shadow.owed.refund(state.key.tag(), receipt.owed());
    }
  }

  void raiseUsage(KeyState state, Allowance allowance, long used) {
    state.owner.shadow.admitted.raiseUsage(
        state.key.tag(), share(allowance, 1), used / membership.nodes());
  }

  void reset(KeyState state) {
    state.owner.shadow.admitted.reset(state.key.tag());
    state.owner.shadow.owed.reset(state.key.tag());
  }
}
