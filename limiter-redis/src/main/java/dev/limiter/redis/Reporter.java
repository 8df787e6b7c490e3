package dev.limiter.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.limiter.internal.Timer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * Tells Redis, in the background, of the permits that one set of counters took on credit. A short
 * delay lets a key's permits gather into one report. Batches go one at a time, so that a decision
 * which has to ask never waits behind more than one.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Reports never fail.
final class Reporter {
  static final long LONGEST_DELAY_NANOS = MILLISECONDS.toNanos(500);
  private static final long SHORTEST_SLEEP_NANOS = MILLISECONDS.toNanos(2);

  private record Due(KeyState state, long nanos) {}

  private final Function<List<KeyState>, CompletableFuture<?>> send;
  private final Timer timer;
  private final long delayNanos;
  private final Queue<Due> line = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean running = new AtomicBoolean();

  Reporter(Function<List<KeyState>, CompletableFuture<?>> send, Timer timer, long windowNanos) {
    this.send = send;
    this.timer = timer;
    // A late report makes its permits count for that much longer, so the delay is 0.5% of a window.
    this.delayNanos = Math.min(windowNanos / 200, LONGEST_DELAY_NANOS);
  }

  /** The caller holds the state's monitor. */
  void schedule(KeyState state) {
    if (!state.awaitsReport) {
      state.awaitsReport = true;
      line.add(new Due(state, timer.nanoTime() + delayNanos));
      if (running.compareAndSet(false, true)) {
        timer.after(delayNanos, this::run);
      }
    }
  }

  private void run() {
    for (List<KeyState> batch = takeDue(false); !batch.isEmpty(); batch = takeDue(false)) {
      CompletableFuture<?> sent = send.apply(batch);
      if (!sent.isDone()) {
        sent.thenRun(this::run);
        return;
      }
    }
    running.set(false);
    Due next = line.peek();
    if (next != null && running.compareAndSet(false, true)) {
      timer.after(Math.max(next.nanos - timer.nanoTime(), SHORTEST_SLEEP_NANOS), this::run);
    }
  }

  /** Sends everything now, a batch at a time. */
  CompletableFuture<?> drain() {
    for (List<KeyState> batch = takeDue(true); !batch.isEmpty(); batch = takeDue(true)) {
      CompletableFuture<?> sent = send.apply(batch);
      if (!sent.isDone()) {
        return sent.thenCompose(done -> drain());
      }
    }
    return completedFuture(true);
  }

  private synchronized List<KeyState> takeDue(boolean early) {
    List<KeyState> batch = new ArrayList<>();
    long nowNanos = timer.nanoTime();
    for (Due due;
        batch.size() < Batcher.MAX_BATCH
            && (due = line.peek()) != null
            && (early || nowNanos - due.nanos >= 0); ) {
      KeyState state = line.remove().state;
      synchronized (state) {
        state.awaitsReport = false;
        if (state.owes || state.credit.hasUnsent()) {
          batch.add(state);
        }
      }
    }
    return batch;
  }
}
