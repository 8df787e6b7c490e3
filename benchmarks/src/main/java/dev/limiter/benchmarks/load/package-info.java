/** The demo under load, over real sockets. */
@NullMarked
package dev.limiter.benchmarks.load;

import org.jspecify.annotations.NullMarked;
