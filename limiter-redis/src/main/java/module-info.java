import org.jspecify.annotations.NullMarked;

/** One limit across a fleet, counted in Redis. */
@NullMarked
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module dev.limiter.redis {
  requires transitive dev.limiter;
  requires transitive lettuce.core;
  requires com.github.benmanes.caffeine;
  requires io.netty.buffer;
  requires io.netty.common;
  // Lettuce is an automatic module, so it cannot ask for these itself.
  requires io.netty.handler;
  requires io.netty.resolver.dns;
  requires static org.jspecify;

  exports dev.limiter.redis;

  provides dev.limiter.spi.StoreProvider with
      dev.limiter.redis.provider.RedisStoreProvider;
}
