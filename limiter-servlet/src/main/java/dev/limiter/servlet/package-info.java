/** Limits requests in a servlet container, with {@link dev.limiter.servlet.RateLimitFilter}. */
@NullMarked
package dev.limiter.servlet;

import org.jspecify.annotations.NullMarked;
