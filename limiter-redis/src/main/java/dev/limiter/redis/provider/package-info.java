/** What {@code ServiceLoader} needs to be public. Not for applications. */
@NullMarked
package dev.limiter.redis.provider;

import org.jspecify.annotations.NullMarked;
