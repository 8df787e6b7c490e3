package dev.limiter.redis;

import dev.limiter.Limit;
import dev.limiter.RateLimiter;
import dev.limiter.redis.testing.RedisServer;
import dev.limiter.redis.testing.RequiresRedis;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Counters;
import dev.limiter.spi.Store;
import dev.limiter.testing.LogCapture;
import io.lettuce.core.RedisClient;
import io.lettuce.core.resource.ClientResources;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** A Redis for each test, and stores on it that are closed afterwards. */
@RequiresRedis
@Timeout(120)
abstract class RedisFixture {
  /** No test should fall back merely because the machine is busy. */
  static final Duration PATIENT = Duration.ofSeconds(20);

  /** Shared, since shutting down Netty takes a second each time. */
  static final ClientResources RESOURCES = ClientResources.create();

  final LogCapture log = new LogCapture();
  final Deque<AutoCloseable> opened = new ArrayDeque<>();
  final RedisServer redis = closing(RedisServer.start());

  <T extends AutoCloseable> T closing(T resource) {
    opened.push(resource);
    return resource;
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
    log.close();
  }

  RedisStore connect(RedisStore.Builder builder) {
    return connect(builder, redis.uri());
  }

  /** Uses a client with Lettuce's defaults, which reconnects and resends by itself. */
  RedisStore connect(RedisStore.Builder builder, String uri) {
    return closing(builder.connect(closing(RedisClient.create(RESOURCES, uri))));
  }

  static RedisStore.Builder patient() {
    return RedisStore.builder().timeout(PATIENT);
  }

  static RateLimiter limiter(Store store, String limit) {
    return RateLimiter.builder().name("api").limit(limit).store(store).build();
  }

  static Counters.Stats stats(Store store, String limit) {
    return store.counters("api", Allowance.of(Limit.parse(limit)), 1000).stats();
  }

  static long admitted(RateLimiter limiter, String key, int calls) {
    return IntStream.range(0, calls).filter(i -> limiter.tryAcquire(key).allowed()).count();
  }
}
