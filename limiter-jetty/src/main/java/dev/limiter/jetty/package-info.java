/** Limits requests in Jetty 12, with {@link dev.limiter.jetty.RateLimitHandler}. */
@NullMarked
package dev.limiter.jetty;

import org.jspecify.annotations.NullMarked;
