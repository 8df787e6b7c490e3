package dev.limiter.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** A timer whose one daemon thread lives only while tasks are pending, so closing is optional. */
public final class ThreadTimer implements Timer, AutoCloseable {
  private final ScheduledThreadPoolExecutor executor;
  private volatile @Nullable Thread thread;

  /** Starts no thread yet. */
  public ThreadTimer() {
    executor =
        new ScheduledThreadPoolExecutor(1, this::newThread, new ThreadPoolExecutor.DiscardPolicy());
    executor.setRemoveOnCancelPolicy(true);
    executor.setKeepAliveTime(1, SECONDS);
    executor.allowCoreThreadTimeOut(true);
  }

  private Thread newThread(Runnable worker) {
    Thread created = new Thread(null, worker, "limiter-timer", 0, false);
    created.setDaemon(true);
    thread = created;
    return created;
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public Future<?> schedule(Runnable task, long delayNanos) {
    return executor.schedule(task, delayNanos, NANOSECONDS);
  }

  /** Drops pending tasks, and waits for the thread so that a container sees no leak. */
  @Override
  public void close() {
    executor.shutdownNow();
    Thread running = thread;
    if (running != null && running != Thread.currentThread()) {
      try {
        running.join(2_000);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
