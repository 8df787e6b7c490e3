/** Publishes a limiter's figures, with {@link dev.limiter.micrometer.LimiterMetrics}. */
@NullMarked
package dev.limiter.micrometer;

import org.jspecify.annotations.NullMarked;
