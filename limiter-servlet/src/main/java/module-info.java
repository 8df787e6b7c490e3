import org.jspecify.annotations.NullMarked;

/** A rate-limiting servlet filter. */
@NullMarked
module dev.limiter.servlet {
  requires transitive dev.limiter;
  requires transitive jakarta.servlet;
  requires static org.jspecify;

  exports dev.limiter.servlet;
}
