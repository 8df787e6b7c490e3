/** Rate limiting for Jakarta REST resources and clients. */
@NullMarked
package dev.limiter.jaxrs;

import org.jspecify.annotations.NullMarked;
