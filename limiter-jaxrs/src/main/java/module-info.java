import org.jspecify.annotations.NullMarked;

/** Rate limiting for Jakarta REST resources and clients. */
@NullMarked
module dev.limiter.jaxrs {
  requires transitive dev.limiter;
  requires transitive jakarta.ws.rs;

  exports dev.limiter.jaxrs;
}
