package dev.limiter.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.RateLimiter;
import dev.limiter.testing.FakeClock;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counters that one release stores must open in the next. These bytes are version 1, for good. */
class StoredFormatTest extends RedisFixture {
  private static final String KEY = "limiter:1:{2bb80d537b1da3e38bd30361aa855686}:api:";

  @ParameterizedTest
  @CsvSource({
    "10/min sliding-log, sliding:60000, 5, 43199492474b00004000000000000000401400000000000043199492474b00004319949248f63f00400800000000000000000000000000000000000000000000000000000000000100000001",
    "10/min weighted-window, weighted:60000, 5, 43199492474b000040140000000000000000000000000000",
    "10/min fixed-window, fixed:60000, 5, 43199492474b00004014000000000000",
    "10/min token-bucket, bucket:60000, 6, 4010000000000000416312d0000000004319949248f63f0043199492474b0000"
  })
  void version1IsWrittenAndOpens(String limit, String suffix, long remaining, String hex) {
    FakeClock clock = new FakeClock();
    RedisStore store = connect(patient().fakeTime(clock));
    RateLimiter limiter = limiter(store, limit);
    limiter.tryAcquire("secret", 2);
    clock.advanceSeconds(7);
    limiter.tryAcquire("secret", 3);
    assertThat(HexFormat.of().formatHex(redis.call("GET", KEY + suffix).getBytes(ISO_8859_1)))
        .isEqualTo(hex);

    redis.call("FLUSHALL");
    redis.call("SET", KEY + suffix, new String(HexFormat.of().parseHex(hex), ISO_8859_1));
    assertThat(limiter.peek("secret").remaining()).isEqualTo(remaining);
    assertThat(stats(store, limit).fallbackDecisions()).isZero();
  }

  @Test
  void keysCarryThePrefixHideTheClientAndAlwaysExpire() {
    RedisStore store = connect(patient().prefix("shop"));
    RateLimiter limiter =
        RateLimiter.builder()
            .name("a b{c}")
            .limit(
                "90/min sliding-log, 90/min weighted-window, 90/min fixed-window, 90/day token-bucket")
            .store(store)
            .build();
    admitted(limiter, "secret", 5);
    limiter.refund("secret", limiter.tryAcquire("secret"));
    limiter.peek("secret");
    assertThat(redis.call("KEYS", "*").lines())
        .hasSize(5)
        .allMatch(
            key ->
                key.matches(
                    "shop:1:\\{(nodes}:heartbeats|2bb80d53\\p{XDigit}{24}}:a\\+b%7Bc%7D:\\w+:\\d+)"))
        .allSatisfy(
            key -> assertThat(Long.parseLong(redis.call("PTTL", key))).isBetween(1L, 6_000_000L));
  }
}
