package dev.limiter.http;

/**
 * What one rule has done on this node since start-up. All but {@code keysHeld} only grow. A release
 * may add figures, so the constructor is not promised.
 *
 * @param admitted requests that it counted and let through
 * @param refused requests that it refused
 * @param dryRunRefused requests that it would have refused, were it not a dry run
 * @param waited requests that it delayed
 * @param keysHeld keys now in memory, summed over the rule's limits
 * @param liveKeysEvicted keys forgotten while they had permits in use; if it grows, raise max-keys
 * @param fallbackDecisions decisions made by on-store-failure
 * @param storeWaits decisions that waited for Redis
 * @param storeWaitNanos the total of those waits
 */
public record RuleStats(
    long admitted,
    long refused,
    long dryRunRefused,
    long waited,
    long keysHeld,
    long liveKeysEvicted,
    long fallbackDecisions,
    long storeWaits,
    long storeWaitNanos) {}
