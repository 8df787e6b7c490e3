package dev.limiter;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.limiter.internal.BoundLimit;
import dev.limiter.internal.MonotonicClock;
import dev.limiter.internal.ThreadTimer;
import dev.limiter.internal.Timer;
import dev.limiter.internal.WaitingRoom;
import dev.limiter.internal.memory.MemoryStore;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Outcome;
import dev.limiter.spi.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Limits how often each key may act. Thread-safe; make one and share it. It needs no closing.
 *
 * <pre>{@code
 * RateLimiter limiter = RateLimiter.of("1000/min");
 * if (limiter.tryAcquire(apiKey).allowed()) {
 *   serve();
 * }
 * }</pre>
 *
 * <p>With several limits, a call is charged to all of them or to none.
 */
public final class RateLimiter {
  private final Store store;
  private final List<BoundLimit> limits;
  private final @Nullable BoundLimit onlyLimit;
  private final WaitingRoom waitingRoom;
  private final int maxWaiters;

  private RateLimiter(Builder builder) {
    store = builder.store != null ? builder.store : new MemoryStore(builder.epochNanos);
    String name = requireNonNullElse(builder.name, "default");
    limits = BoundLimit.bindAll(store, name, builder.limits, builder.maxKeys);
    onlyLimit = limits.size() == 1 ? limits.get(0) : null;
    waitingRoom = new WaitingRoom(store, builder.timer);
    maxWaiters = builder.maxWaiters;
  }

  /**
   * Returns an in-memory limiter for limits such as {@code 1000/min} or {@code 5/15min, 100/day}.
   *
   * @throws IllegalArgumentException if the text is not a limit
   */
  public static RateLimiter of(String limits) {
    return builder().limit(limits).build();
  }

  /** Returns an in-memory limiter for these limits. */
  public static RateLimiter of(Limit... limits) {
    return builder().limit(limits).build();
  }

  /** Returns a builder, to choose a store, a clock or a bound on memory. */
  public static Builder builder() {
    return new Builder();
  }

  /** Takes one permit if the key has one. */
  public Decision tryAcquire(String key) {
    return tryAcquire(key, 1);
  }

  /**
   * Takes {@code cost} permits if the key has that many, and otherwise none. It does not queue
   * behind callers of {@link #acquire}.
   */
  public Decision tryAcquire(String key, long cost) {
    BoundLimit only = onlyLimit;
    return only == null
        ? Decision.ofCharge(store.tryAcquireAll(charges(key, cost)).join())
        : only.counters().tryAcquire(key, only.allowance(), checked(cost), Decision::new);
  }

  /** Takes one permit, waiting up to {@code maxWait} for it. */
  public Decision acquire(String key, Duration maxWait) throws InterruptedException {
    return acquire(key, 1, maxWait);
  }

  /**
   * Takes {@code cost} permits, waiting up to {@code maxWait} behind the key's earlier waiters. It
   * refuses at once if that is too short, or if too many callers are waiting.
   *
   * @throws InterruptedException if the thread is interrupted; nothing is charged
   */
  public Decision acquire(String key, long cost, Duration maxWait) throws InterruptedException {
    return Decision.ofCharge(waitingRoom.acquire(ticket(key, cost, maxWait)));
  }

  /** Takes one permit, waiting up to {@code maxWait} for it without holding a thread. */
  public CompletableFuture<Decision> acquireAsync(String key, Duration maxWait) {
    return acquireAsync(key, 1, maxWait);
  }

  /**
   * Does what {@link #acquire(String, long, Duration)} does, without holding a thread. Cancelling
   * the future gives up its place and charges nothing. It may complete on a thread that serves
   * other waiters, so chain slow work with an executor.
   */
  public CompletableFuture<Decision> acquireAsync(String key, long cost, Duration maxWait) {
    return waitingRoom.acquireAsync(ticket(key, cost, maxWait), Decision::ofCharge);
  }

  /** Tells whether one permit could be taken now, and how many remain, without taking any. */
  public Decision peek(String key) {
    return peek(key, 1);
  }

  /** Tells whether {@code cost} permits could be taken now, without taking any. */
  public Decision peek(String key, long cost) {
    return Decision.ofPeek(store.peekAll(charges(key, cost)).join());
  }

  /**
   * Gives back what {@code decision} took from {@code key}. It does nothing for a refusal, a peek,
   * a decision already refunded, or permits that no longer count.
   *
   * @throws IllegalArgumentException if another limiter made the decision
   */
  @SuppressWarnings("ReferenceEquality") // Each limiter has its own Allowance objects.
  public void refund(String key, Decision decision) {
    if (limits.stream().noneMatch(limit -> limit.allowance() == decision.allowance())) {
      throw new IllegalArgumentException("Another limiter made this decision");
    }
    List<Outcome> receipts = decision.takeReceipts();
    for (int i = 0; i < receipts.size(); i++) {
      limits.get(i).counters().refund(key, receipts.get(i));
    }
    waitingRoom.wake(charges(key, 1));
  }

  /**
   * Forgets what the key has spent.
   *
   * @throws IllegalStateException if the store cannot be reached
   */
  public void reset(String key) {
    limits.forEach(limit -> limit.counters().reset(key));
    waitingRoom.wake(charges(key, 1));
  }

  private WaitingRoom.Ticket ticket(String key, long cost, Duration maxWait) {
    return WaitingRoom.Ticket.of(charges(key, cost), maxWait, maxWaiters);
  }

  private List<Charge> charges(String key, long cost) {
    return BoundLimit.charges(limits, requireNonNull(key, "key"), checked(cost));
  }

  private static long checked(long cost) {
    if (cost < 1) {
      throw new IllegalArgumentException("cost must be at least 1, not " + cost);
    }
    return cost;
  }

  /** Sets up a {@link RateLimiter}. Only a limit is required. */
  public static final class Builder {
    private final List<Limit> limits = new ArrayList<>();
    private @Nullable String name;
    private @Nullable Store store;
    private long maxKeys = MemoryStore.DEFAULT_MAX_KEYS;
    private int maxWaiters = WaitingRoom.DEFAULT_MAX_WAITERS;
    private LongSupplier epochNanos = new MonotonicClock();
    private Timer timer = new ThreadTimer();

    private Builder() {}

    /** Adds limits such as {@code 1000/min} or {@code 5/15min, 100/day}. */
    public Builder limit(String limits) {
      this.limits.addAll(Limit.parseAll(limits));
      return this;
    }

    /** Adds limits. */
    public Builder limit(Limit... limits) {
      this.limits.addAll(List.of(limits));
      return this;
    }

    /** Names the counters. Limiters with the same name and store share their counts. */
    public Builder name(String name) {
      this.name = requireNonNull(name, "name");
      return this;
    }

    /** Counts in this store instead of in memory. The caller closes it. */
    public Builder store(Store store) {
      this.store = requireNonNull(store, "store");
      return this;
    }

    /**
     * Bounds the keys held in memory for each limit; 1,000,000 by default. Up to as many again are
     * spared from eviction because they have spent over half their quota.
     */
    public Builder maxKeys(long maxKeys) {
      this.maxKeys = atLeast(1, maxKeys, "maxKeys");
      return this;
    }

    /** Bounds the callers waiting in {@code acquire}, over all keys; 10,000 by default. */
    public Builder maxWaiters(int maxWaiters) {
      this.maxWaiters = (int) atLeast(0, maxWaiters, "maxWaiters");
      return this;
    }

    /** Replaces the in-memory store's clock, which gives nanoseconds since the epoch. */
    public Builder epochNanos(LongSupplier epochNanos) {
      this.epochNanos = requireNonNull(epochNanos, "epochNanos");
      return this;
    }

    Builder timer(Timer timer) {
      this.timer = timer;
      return this;
    }

    /**
     * Returns the limiter.
     *
     * @throws IllegalArgumentException if no limit was given
     */
    public RateLimiter build() {
      if (limits.isEmpty()) {
        throw new IllegalArgumentException("A limit is required, as in limit(\"1000/min\")");
      }
      return new RateLimiter(this);
    }

    private static long atLeast(long least, long value, String name) {
      if (value < least) {
        throw new IllegalArgumentException(name + " must be at least " + least + ", not " + value);
      }
      return value;
    }
  }
}
