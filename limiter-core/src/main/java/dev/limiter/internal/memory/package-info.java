/** The algorithms, and the store that keeps their counters in Caffeine. Not for applications. */
@NullMarked
package dev.limiter.internal.memory;

import org.jspecify.annotations.NullMarked;
