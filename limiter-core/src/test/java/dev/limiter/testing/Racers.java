package dev.limiter.testing;

import static java.util.concurrent.TimeUnit.MINUTES;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

/** Runs the same work on several threads that start together. */
public final class Racers {
  private Racers() {}

  /** Returns how many of all the calls returned true. The argument numbers the thread. */
  public static long count(int threads, int callsEach, java.util.function.IntPredicate call) {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    CyclicBarrier start = new CyclicBarrier(threads);
    try {
      List<Future<Long>> counts = new ArrayList<>();
      for (int i = 0; i < threads; i++) {
        int thread = i;
        counts.add(
            pool.submit(
                () -> {
                  start.await();
                  return IntStream.range(0, callsEach).filter(n -> call.test(thread)).count();
                }));
      }
      long total = 0;
      for (Future<Long> count : counts) {
        total += count.get(2, MINUTES);
      }
      return total;
    } catch (InterruptedException | ExecutionException | TimeoutException e) {
      throw new AssertionError(e);
    } finally {
      pool.shutdownNow();
    }
  }
}
