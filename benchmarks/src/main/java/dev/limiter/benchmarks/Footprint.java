package dev.limiter.benchmarks;

import dev.limiter.Limit;
import dev.limiter.RateLimiter;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Heap held for each key, not counting the key's own text. */
final class Footprint {
  private Footprint() {}

  static void run() {
    Table table = new Table("Key | Bytes", "%s | %d");
    AtomicLong now = new AtomicLong();
    Function<String, RateLimiter> limiter =
        limit -> RateLimiter.builder().limit(limit).epochNanos(now::get).build();
    table.row("quiet", bytesPerKey(100_000, limiter.apply("1000/min")::tryAcquire));
    table.row(
        "quiet, in a full cache", bytesPerKey(1_000_000, limiter.apply("1000/min")::tryAcquire));
    table.row(
        "quiet, Bucket4j",
        bytesPerKey(100_000, new Buckets(Limit.parse("1000/min"), 1_000_000)::tryConsume));
    for (long permits : new long[] {1000, 1_000_000}) {
      RateLimiter busy = limiter.apply(permits + "/min");
      Consumer<String> spendAll =
          key -> {
            for (int i = 0; i < 200; i++) {
              now.incrementAndGet();
              busy.tryAcquire(key, permits / 200);
            }
          };
      table.row(
          String.format(Locale.ROOT, "busy, at %,d/min", permits), bytesPerKey(100_000, spendAll));
    }
  }

  private static long bytesPerKey(int count, Consumer<String> use) {
    String[] keys = Keys.addresses(count);
    long before = heapBytes();
    try {
      Stream.of(keys).forEach(use);
      return (heapBytes() - before) / count;
    } finally {
      Reference.reachabilityFence(use);
      Reference.reachabilityFence(keys);
    }
  }

  static long heapBytes() {
    System.gc();
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
