/** Paces calls to other people's rate-limited APIs. */
@NullMarked
package dev.limiter.client;

import org.jspecify.annotations.NullMarked;
