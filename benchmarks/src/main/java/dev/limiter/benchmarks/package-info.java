/** Speed and memory, beside other limiters. Start at {@link dev.limiter.benchmarks.Benchmarks}. */
@NullMarked
package dev.limiter.benchmarks;

import org.jspecify.annotations.NullMarked;
