import org.jspecify.annotations.NullMarked;

/** Rate limiting for calls in code, for HTTP requests, and for calls to other people's APIs. */
@NullMarked
@SuppressWarnings("module") // The friends named below are built after this module.
module dev.limiter {
  requires com.github.benmanes.caffeine;
  requires java.management;
  requires transitive java.net.http;
  requires static org.jspecify;

  exports dev.limiter;
  exports dev.limiter.client;
  exports dev.limiter.http;
  exports dev.limiter.spi;
  exports dev.limiter.internal to
      dev.limiter.jaxrs,
      dev.limiter.jetty,
      dev.limiter.redis,
      dev.limiter.servlet;
  exports dev.limiter.internal.http to
      dev.limiter.jaxrs,
      dev.limiter.jetty,
      dev.limiter.micrometer,
      dev.limiter.servlet;
  exports dev.limiter.internal.memory to
      dev.limiter.redis;

  uses dev.limiter.spi.StoreProvider;
}
