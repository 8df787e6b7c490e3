package dev.limiter.testing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.limiter.internal.Timer;
import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.LongSupplier;

/** A clock and a timer that move only when a test says so. Tasks run on the advancing thread. */
public final class FakeClock implements LongSupplier, Timer {
  /** A midnight in 2027, so that windows aligned to the epoch start with the test. */
  public static final long START_NANOS = SECONDS.toNanos(1_800_057_600L);

  private record Task(long dueNanos, long order, Runnable action, CompletableFuture<Void> handle) {}

  private final PriorityQueue<Task> tasks =
      new PriorityQueue<>(Comparator.comparingLong(Task::dueNanos).thenComparingLong(Task::order));
  private volatile long nowNanos;
  private long scheduled;

  public FakeClock() {
    this(START_NANOS);
  }

  public FakeClock(long startNanos) {
    nowNanos = startNanos;
  }

  @Override
  public long getAsLong() {
    return nowNanos;
  }

  @Override
  public long nanoTime() {
    return nowNanos;
  }

  @Override
  public synchronized Future<?> schedule(Runnable action, long delayNanos) {
    Task task =
        new Task(
            nowNanos + Math.max(0, delayNanos), scheduled++, action, new CompletableFuture<>());
    tasks.add(task);
    return task.handle;
  }

  /** Returns how many tasks were ever scheduled. */
  public synchronized long scheduledCount() {
    return scheduled;
  }

  public void advance(Duration time) {
    advanceNanos(time.toNanos());
  }

  public void advanceSeconds(long seconds) {
    advanceNanos(SECONDS.toNanos(seconds));
  }

  public void advanceMillis(long millis) {
    advanceNanos(MILLISECONDS.toNanos(millis));
  }

  /** Runs each task that falls due, at its own time. A negative step sets the clock back. */
  public void advanceNanos(long nanos) {
    long endNanos = nowNanos + nanos;
    for (Task task; (task = nextDue(endNanos)) != null; ) {
      if (task.handle.complete(null)) {
        nowNanos = task.dueNanos;
        task.action.run();
      }
    }
    nowNanos = endNanos;
  }

  private synchronized Task nextDue(long endNanos) {
    return !tasks.isEmpty() && tasks.peek().dueNanos - endNanos <= 0 ? tasks.poll() : null;
  }
}
