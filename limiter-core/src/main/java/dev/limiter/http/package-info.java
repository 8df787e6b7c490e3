/** Limits HTTP requests by rules. Start at {@link dev.limiter.http.HttpLimiter}. */
@NullMarked
package dev.limiter.http;

import org.jspecify.annotations.NullMarked;
