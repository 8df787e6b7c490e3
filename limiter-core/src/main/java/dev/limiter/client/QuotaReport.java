package dev.limiter.client;

/**
 * What one response says of one quota.
 *
 * @param name tells the quota from the server's others
 * @param size the whole quota, or 0 if the server did not say
 * @param remaining the calls left
 * @param resetNanos the time after which there may be more
 * @param leaks whether it is a bucket that regains one call in each {@code resetNanos}
 */
record QuotaReport(String name, long size, long remaining, long resetNanos, boolean leaks) {
  QuotaReport withResetNanos(long resetNanos) {
    return new QuotaReport(name, size, remaining, resetNanos, leaks);
  }
}
