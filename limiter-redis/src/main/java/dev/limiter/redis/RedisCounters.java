package dev.limiter.redis;

import dev.limiter.internal.Timer;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Counters;
import dev.limiter.spi.Outcome;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** The counters in Redis that share a name, a kind and a window, and this node's state for each. */
final class RedisCounters implements Counters {
  final String name;
  final Fallback.Shadow shadow;
  final Reporter reporter;
  final KeyStates states;

  private final Node node;
  private final Allowance shape;
  private final LongAdder fallbackDecisions = new LongAdder();
  private final LongAdder storeWaits = new LongAdder();
  private final LongAdder storeWaitNanos = new LongAdder();

  RedisCounters(
      Node node,
      KeyFormat keys,
      String name,
      Allowance shape,
      long maxKeys,
      Fallback.Shadow shadow,
      Timer timer) {
    this.node = node;
    this.name = name;
    this.shape = shape;
    this.shadow = shadow;
    String suffix = KeyFormat.suffix(name, shape);
    this.reporter = new Reporter(node::report, timer, shape.windowNanos());
    this.states =
        new KeyStates(
            key -> new KeyState(this, keys.counter(key, suffix), shape),
            shape.retentionNanos(),
            maxKeys,
            timer);
  }

  @Override
  public <R> R tryAcquire(String key, Allowance allowance, long cost, Outcome.Factory<R> factory) {
    return node.tryAcquireAll(List.of(new Charge(this, key, allowance, cost)))
        .join()
        .get(0)
        .as(factory);
  }

  @Override
  public void refund(String key, Outcome charged) {
    node.refund(charged);
  }

  @Override
  public void raiseUsage(String key, Allowance allowance, long used) {
    node.raiseUsage(states.get(key), allowance, used);
  }

  @Override
  public void reset(String key) {
    node.reset(states.get(key), shape);
  }

  void countFallback() {
    fallbackDecisions.increment();
  }

  void countWait(long nanos) {
    storeWaits.increment();
    storeWaitNanos.add(nanos);
  }

  /** Evicting a state loses no count: Redis has it. */
  @Override
  public Stats stats() {
    return new Stats(
        states.size(), 0, fallbackDecisions.sum(), storeWaits.sum(), storeWaitNanos.sum());
  }
}
