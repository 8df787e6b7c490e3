import org.jspecify.annotations.NullMarked;

/** A rate-limiting handler for Jetty 12. */
@NullMarked
module dev.limiter.jetty {
  requires transitive dev.limiter;
  requires transitive org.eclipse.jetty.server;
  requires static org.eclipse.jetty.security;
  requires static org.jspecify;

  exports dev.limiter.jetty;
}
