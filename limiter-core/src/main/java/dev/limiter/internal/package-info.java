/** Shared by Limiter's own packages and modules. Not for applications. */
@NullMarked
package dev.limiter.internal;

import org.jspecify.annotations.NullMarked;
