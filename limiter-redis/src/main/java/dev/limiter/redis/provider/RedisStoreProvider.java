package dev.limiter.redis.provider;

import dev.limiter.redis.RedisStore;
import dev.limiter.spi.Store;
import dev.limiter.spi.StoreProvider;
import java.time.Duration;
import java.util.Locale;

/** Opens {@code store = redis://...}. */
public final class RedisStoreProvider implements StoreProvider {
  @Override
  public boolean supports(String scheme) {
    return scheme.startsWith("redis") || scheme.startsWith("valkey");
  }

  @Override
  public Store open(String uri, String prefix, Duration timeout, String onFailure) {
    return RedisStore.builder()
        .prefix(prefix)
        .timeout(timeout)
        .onFailure(RedisStore.OnFailure.valueOf(onFailure.toUpperCase(Locale.ROOT)))
        .connect(uri);
  }
}
