/** What a store implements. These types may change in any release. */
@NullMarked
package dev.limiter.spi;

import org.jspecify.annotations.NullMarked;
