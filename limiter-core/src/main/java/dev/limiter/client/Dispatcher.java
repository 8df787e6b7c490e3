package dev.limiter.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.limiter.internal.Fingerprint;
import dev.limiter.internal.Timer;
import dev.limiter.internal.WaitingRoom;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Outcome;
import dev.limiter.spi.Store;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Hands out turns in order, and feeds each answer back to the key's gate and to the store. */
@SuppressWarnings("FutureReturnValueIgnored") // A store's futures never fail.
final class Dispatcher {
  private final OwnLimits limits;
  private final Duration maxWait;
  private final int maxWaiters;
  private final LongSupplier epochNanos;
  private final Timer timer;
  private final Cache<Object, Gate> gates;
  private final WaitingRoom room;

  Dispatcher(
      Store store,
      OwnLimits limits,
      Duration maxWait,
      int maxWaiters,
      long maxKeys,
      LongSupplier epochNanos,
      Timer timer) {
    this.limits = limits;
    this.maxWait = maxWait;
    this.maxWaiters = maxWaiters;
    this.epochNanos = epochNanos;
    this.timer = timer;
    this.gates =
        Caffeine.newBuilder()
            .maximumSize(maxKeys)
            .expireAfterAccess(Duration.ofNanos(HeaderTimes.LONGEST_WAIT_NANOS))
            .ticker(timer::nanoTime)
            .executor(Runnable::run)
            .build();
    this.room = new WaitingRoom(new GatedStore(store, this::gate, this::wake), timer);
  }

  private Gate gate(String key) {
    return gates.get(
        Fingerprint.compact(key), id -> new Gate(limits, NANOSECONDS.convert(maxWait), timer));
  }

  long nanoTime() {
    return timer.nanoTime();
  }

  Duration maxWait() {
    return maxWait;
  }

  long keysHeld() {
    gates.cleanUp();
    return gates.estimatedSize();
  }

  Turn acquire(String key, Duration wait, long threadId) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    CompletableFuture<Turn> turn = acquireAsync(key, wait, threadId, granted -> granted);
    try {
      return turn.get();
    } catch (InterruptedException e) {
      turn.cancel(false);
      turn.thenAccept(granted -> giveBack(key, granted));
      throw e;
    } catch (ExecutionException e) {
      // Made on whichever thread served the line; the caller's stack is the useful one.
      throw (WaitTooLongException) requireNonNull(e.getCause()).fillInStackTrace();
    }
  }

  /** Fails only with {@link WaitTooLongException}. Cancelling it costs nothing. */
  <R extends @Nullable Object> CompletableFuture<R> acquireAsync(
      String key, Duration wait, long threadId, Function<Turn, R> toResult) {
    CompletableFuture<R> result = new CompletableFuture<>();
    List<Charge> charges = limits.charges(key);
    Gate gate = gate(key);
    long wakeUps = gate.wakeUps();
    CompletableFuture<Optional<Turn>> place =
        room.acquireAsync(
            WaitingRoom.Ticket.of(charges, wait, maxWaiters),
            outcomes -> {
              if (!Outcome.allAllow(outcomes)) {
                result.completeExceptionally(tooLong(outcomes));
                return Optional.empty();
              }
              Turn turn = gate(key).start(outcomes, threadId);
              if (result.complete(toResult.apply(turn))) {
                return Optional.empty();
              }
              turn.gate.cancel(turn);
              wake(key, turn.gate);
              return Optional.of(turn);
            });
    // The room refunds a turn granted after its own future was cancelled; this, one just before.
    place.thenAccept(unwanted -> unwanted.ifPresent(turn -> giveBack(key, turn)));
    result.whenComplete(
        (granted, failure) -> {
          if (result.isCancelled()) {
            place.cancel(false);
          }
        });
    // An answer may have come after the gate held this caller, and before it was in line.
    if (!result.isDone() && gate.wakeUps() != wakeUps) {
      room.wake(charges);
    }
    return result;
  }

  private WaitTooLongException tooLong(List<Outcome> outcomes) {
    Outcome tightest = Collections.min(outcomes, Outcome.TIGHTEST_FIRST);
    String cause =
        tightest.status() == Outcome.Status.UNAVAILABLE
            ? "The pacer's store is down"
            : "No turn within " + maxWait + ", or " + maxWaiters + " callers are already waiting";
    return new WaitTooLongException(cause, Duration.ofNanos(tightest.waitNanos()));
  }

  /** Undoes a turn that was not used. */
  void giveBack(String key, Turn turn) {
    List<Charge> charges = limits.charges(key);
    for (int i = 0; i < charges.size(); i++) {
      charges.get(i).counters().refund(key, turn.receipts.get(i));
    }
    turn.gate.cancel(turn);
    room.wake(charges);
  }

  /** Ends a call that failed with no answer. */
  void lost(String key, Turn turn) {
    limits.redate(key, turn, timer.nanoTime());
    turn.gate.lost(turn);
    wake(key, turn.gate);
  }

  Turn claim(String key, long threadId) {
    return gate(key).claim(threadId);
  }

  /** Learns from an answer, and returns how long it pauses the key. */
  long observe(String key, Turn turn, int status, Map<String, ? extends List<String>> headers) {
    Feedback feedback = Feedback.of(status, headers, epochNanos.getAsLong());
    long pauseNanos = feedback.refused() ? turn.gate.pause(turn, feedback) : 0;
    limits.redate(key, turn, timer.nanoTime());
    if (feedback.refused()) {
      limits.pause(key, pauseNanos, status);
    } else {
      feedback.quotas().forEach(report -> limits.recordLevel(key, report));
    }
    limits
        .leastRemaining(key, turn, feedback.quotas())
        .thenAccept(
            ownRemaining -> {
              turn.gate.answered(turn, feedback, ownRemaining);
              wake(key, turn.gate);
            });
    return pauseNanos;
  }

  private void wake(String key, Gate gate) {
    if (gate.takeWakeUp()) {
      room.wake(limits.charges(key));
    }
  }
}
