import org.jspecify.annotations.NullMarked;

/** Rate limiting for Jakarta REST resources and clients. */
@NullMarked
module dev.limiter.jaxrs {
  requires transitive dev.limiter;
  requires transitive jakarta.ws.rs;
  requires static jakarta.servlet;
  requires static org.jspecify;

  exports dev.limiter.jaxrs;

  // The runtime injects fields.
  opens dev.limiter.jaxrs;

  provides jakarta.ws.rs.core.Feature with
      dev.limiter.jaxrs.RateLimitFeature.Discovered;
}
