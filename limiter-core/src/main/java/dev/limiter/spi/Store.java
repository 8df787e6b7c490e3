package dev.limiter.spi;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Where counters live. Thread-safe. A store that is down answers by its failure policy, within its
 * timeout, so its futures never fail or hang. They may complete on the store's I/O thread.
 */
public interface Store extends AutoCloseable {
  /**
   * Returns the counters for a name and the allowance's kind and window: the same ones each time.
   *
   * @param maxKeys a bound on the keys held in this node's memory, taken from the first call
   */
  Counters counters(String name, Allowance allowance, long maxKeys);

  /**
   * Makes every charge or none. No two may name the same counter.
   *
   * @return an outcome for each charge, in order
   */
  CompletableFuture<List<Outcome>> tryAcquireAll(List<Charge> charges);

  /** Tells whether each charge would fit, and makes none. */
  CompletableFuture<List<Outcome>> peekAll(List<Charge> charges);

  @Override
  void close();
}
