package dev.limiter.spi;

/**
 * A request for permits from one counter.
 *
 * @param counters the counters of one limit
 * @param key which of them
 * @param allowance the limit in force for this request
 * @param cost the permits asked for, at least 1
 */
public record Charge(Counters counters, String key, Allowance allowance, long cost) {
  /** Returns the same charge at another cost. */
  public Charge withCost(long cost) {
    return new Charge(counters, key, allowance, cost);
  }

  /** Leaves out the key, which may be a secret. */
  @Override
  public String toString() {
    return cost + " of " + allowance.limit();
  }
}
