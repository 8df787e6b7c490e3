package dev.limiter.http;

import dev.limiter.Limit;
import java.time.Duration;

/**
 * Tells a listener that a rule refused a request, or would have.
 *
 * @param rule the rule's name
 * @param key an address as it is, or the fingerprint of any other key
 * @param limit the limit that was exceeded
 * @param retryAfter when a retry is admitted
 * @param dryRun whether the request was let through all the same
 */
public record RefusalEvent(
    String rule, String key, Limit limit, Duration retryAfter, boolean dryRun) {}
