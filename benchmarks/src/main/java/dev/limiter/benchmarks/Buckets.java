package dev.limiter.benchmarks;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.limiter.Limit;
import io.github.bucket4j.Bandwidth;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.ConsumptionProbe;

/** Bucket4j for many keys: lock-free buckets in a bounded, expiring Caffeine cache. */
final class Buckets {
  private final LoadingCache<String, Bucket> cache;

  Buckets(Limit limit, long maxKeys) {
    Bandwidth bandwidth = bandwidth(limit);
    cache =
        Caffeine.newBuilder()
            .maximumSize(maxKeys)
            .expireAfterAccess(limit.window())
            .build(key -> Bucket.builder().addLimit(bandwidth).build());
  }

  static Bandwidth bandwidth(Limit limit) {
    return Bandwidth.builder()
        .capacity(limit.permits())
        .refillGreedy(limit.permits(), limit.window())
        .build();
  }

  ConsumptionProbe tryConsume(String key) {
    return cache.get(key).tryConsumeAndReturnRemaining(1);
  }
}
