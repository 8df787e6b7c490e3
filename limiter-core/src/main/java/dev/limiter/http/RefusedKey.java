package dev.limiter.http;

/**
 * A key that a rule has lately been refusing.
 *
 * @param key an address as it is, or the fingerprint of any other key
 * @param refusals how often in the last five to ten minutes, at least
 */
public record RefusedKey(String key, long refusals) {}
