package dev.limiter.examples.webhooks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Makes many calls from a few threads. */
public final class Load {
  /** One of the calls. */
  public interface Call {
    /** Makes the call with this number, counted from 0. */
    void make(int number) throws Exception;
  }

  private Load() {}

  /** Returns how long the calls took, or throws if one failed. */
  public static Duration run(int calls, int threads, Call call)
      throws InterruptedException, ExecutionException {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      long startNanos = System.nanoTime();
      List<Future<Integer>> results = new ArrayList<>();
      for (int i = 0; i < calls; i++) {
        int number = i;
        results.add(
            pool.submit(
                () -> {
                  call.make(number);
                  return number;
                }));
      }
      for (Future<Integer> result : results) {
        result.get();
      }
      return Duration.ofNanos(System.nanoTime() - startNanos);
    } finally {
      pool.shutdownNow();
    }
  }
}
