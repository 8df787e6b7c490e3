package dev.limiter.benchmarks;

import dev.limiter.Limit;
import dev.limiter.internal.BoundLimit;
import dev.limiter.redis.RedisStore;
import dev.limiter.redis.testing.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Redis's memory for each key. */
final class RedisFootprint {
  private static final int KEYS = 5_000;

  private RedisFootprint() {}

  static void run() {
    Table table = new Table("Limit | Key | Bytes in Redis", "%s | %s | %d");
    row(table, "1000/min", "quiet", 1, 1);
    row(table, "1000/min", "busy", 40, 25);
    row(table, "100/min sliding-log", "busy", 100, 1);
    row(table, "1000/min token-bucket", "any", 1, 1000);
  }

  private static void row(Table table, String limit, String kind, int calls, long cost) {
    try (RedisServer redis = RedisServer.start()) {
      long before = redis.info("used_memory");
      try (RedisStore store =
          RedisStore.builder().timeout(Duration.ofSeconds(10)).connect(redis.uri())) {
        List<BoundLimit> bound = BoundLimit.bindAll(store, "api", Limit.parseAll(limit), KEYS);
        String[] keys = Keys.addresses(KEYS);
        for (int call = 0; call < calls; call++) {
          Stream.of(keys)
              .map(key -> store.tryAcquireAll(BoundLimit.charges(bound, key, cost)))
              .toList()
              .forEach(CompletableFuture::join);
        }
      }
      table.row(limit, kind, (redis.info("used_memory") - before) / KEYS);
    }
  }
}
