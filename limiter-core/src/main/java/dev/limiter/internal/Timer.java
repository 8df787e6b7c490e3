package dev.limiter.internal;

import java.util.concurrent.Executor;
import java.util.concurrent.Future;

/** Runs short tasks later. Tests put a fake one in its place. */
public interface Timer extends Executor {
  /** Returns the time on the clock that delays are measured by. */
  long nanoTime();

  /** Runs a task after a delay, unless the result is cancelled first. */
  Future<?> schedule(Runnable task, long delayNanos);

  @Override
  default void execute(Runnable task) {
    after(0, task);
  }

  /** Runs a task after a delay. */
  @SuppressWarnings("FutureReturnValueIgnored") // The future only serves to cancel.
  default void after(long delayNanos, Runnable task) {
    schedule(task, delayNanos);
  }
}
