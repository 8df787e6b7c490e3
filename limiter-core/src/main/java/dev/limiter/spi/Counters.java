package dev.limiter.spi;

/**
 * The counters, one for each key, that share a name, a kind and a window. The rest of the limit
 * comes with each call, so a changed limit keeps what was used. Thread-safe.
 */
public interface Counters {
  /** Charges one counter if the cost fits. A remote store blocks for its answer. */
  <R> R tryAcquire(String key, Allowance allowance, long cost, Outcome.Factory<R> factory);

  /** Undoes a charge that was made, ahead of this caller's later calls. It never blocks. */
  void refund(String key, Outcome charged);

  /**
   * Records permits spent elsewhere, so that at least {@code used} are in use, even past the
   * capacity. It takes effect ahead of this caller's later calls, and never blocks.
   */
  void raiseUsage(String key, Allowance allowance, long used);

  /**
   * Forgets a key.
   *
   * @throws IllegalStateException if the store cannot be reached
   */
  void reset(String key);

  /** Returns this node's figures. */
  Stats stats();

  /**
   * Figures for monitoring. All but the first only grow.
   *
   * @param keysHeld keys now in this node's memory
   * @param liveKeysEvicted keys forgotten for lack of room while they had permits in use
   * @param fallbackDecisions decisions made by the failure policy
   * @param storeWaits decisions that waited for a remote store
   * @param storeWaitNanos the total of those waits
   */
  record Stats(
      long keysHeld,
      long liveKeysEvicted,
      long fallbackDecisions,
      long storeWaits,
      long storeWaitNanos) {

    /** Returns the sum of both. */
    public Stats plus(Stats other) {
      return new Stats(
          keysHeld + other.keysHeld,
          liveKeysEvicted + other.liveKeysEvicted,
          fallbackDecisions + other.fallbackDecisions,
          storeWaits + other.storeWaits,
          storeWaitNanos + other.storeWaitNanos);
    }
  }
}
