/** Limits any keyed action. Start at {@link dev.limiter.RateLimiter}. */
@NullMarked
package dev.limiter;

import org.jspecify.annotations.NullMarked;
