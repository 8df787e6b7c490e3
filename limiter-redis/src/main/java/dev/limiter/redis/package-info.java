/** Shares limits between nodes, with {@link dev.limiter.redis.RedisStore}. */
@NullMarked
package dev.limiter.redis;

import org.jspecify.annotations.NullMarked;
