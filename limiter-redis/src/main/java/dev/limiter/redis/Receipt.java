package dev.limiter.redis;

import dev.limiter.spi.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * Everywhere that a charge was recorded, for its refund. It travels as an outcome's issuer.
 *
 * @param report the report that carries it, if it was taken on credit
 * @param inRedis whether Redis admitted it, so that the outcome's own receipt is good
 * @param local its record among this node's own permits
 * @param owed its record among the permits of an outage
 */
record Receipt(
    KeyState state,
    Credit.@Nullable Report report,
    boolean inRedis,
    @Nullable Outcome local,
    @Nullable Outcome owed) {}
