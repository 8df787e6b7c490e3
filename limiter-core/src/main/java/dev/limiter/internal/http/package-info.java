/** Rules, keys, addresses and headers: all that {@code HttpLimiter} decides for its adapters. */
@NullMarked
package dev.limiter.internal.http;

import org.jspecify.annotations.NullMarked;
