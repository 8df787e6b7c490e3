package dev.limiter.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** A timer whose one daemon thread lives only while tasks are pending, so closing is optional. */
public final class ThreadTimer implements Timer, AutoCloseable {
  private final ScheduledThreadPoolExecutor executor;
  private final Queue<Runnable> immediate = new ConcurrentLinkedQueue<>();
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

  /** Once closed, the caller runs the task: it may carry an answer that someone waits for. */
  @Override
  public void execute(Runnable task) {
    immediate.add(task);
    executor.execute(this::runImmediate);
    if (executor.isShutdown()) {
      runImmediate();
    }
  }

  private void runImmediate() {
    for (Runnable task; (task = immediate.poll()) != null; ) {
      task.run();
    }
  }

  /** Drops delayed tasks, and waits for the thread so that a container sees no leak. */
  @Override
  public void close() {
    executor.shutdownNow();
    runImmediate();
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
