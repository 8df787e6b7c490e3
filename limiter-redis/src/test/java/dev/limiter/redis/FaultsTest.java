package dev.limiter.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.limiter.RateLimiter;
import dev.limiter.http.HttpLimiter;
import dev.limiter.internal.Fingerprint;
import dev.limiter.internal.http.Endpoint;
import dev.limiter.internal.http.Engine;
import dev.limiter.internal.http.Verdict;
import dev.limiter.redis.RedisStore.OnFailure;
import dev.limiter.redis.testing.RedisServer;
import dev.limiter.testing.FakeRequest;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FaultsTest extends RedisFixture {
  private static final String LIMIT = "5/h";

  /** Long enough that only the fault, and never a busy machine, makes Redis seem down. */
  private static RedisStore.Builder builder() {
    return RedisStore.builder().timeout(Duration.ofSeconds(1));
  }

  enum Fault {
    KILLED,
    FROZEN,
    OUT_OF_MEMORY,
    DEMOTED;

    void begin(RedisServer redis) {
      switch (this) {
        case KILLED -> redis.kill();
        case FROZEN -> redis.freeze();
        case OUT_OF_MEMORY -> redis.call("CONFIG", "SET", "maxmemory", "1");
        case DEMOTED -> redis.call("REPLICAOF", "127.0.0.1", "" + RedisServer.freePort());
      }
    }

    void end(RedisServer redis) {
      switch (this) {
        case KILLED -> redis.restart();
        case FROZEN -> redis.thaw();
        case OUT_OF_MEMORY -> redis.call("CONFIG", "SET", "maxmemory", "0");
        case DEMOTED -> redis.call("REPLICAOF", "NO", "ONE");
      }
    }
  }

  private void awaitRecoveries(int count) {
    RedisServer.await("Redis is back", () -> log.linesWith("Redis is back").size() == count);
  }

  @ParameterizedTest
  @EnumSource(Fault.class)
  void eachPolicyAppliesWithOneLogLineUntilRedisIsBack(Fault fault) {
    Map<OnFailure, Long> expected =
        Map.of(OnFailure.LOCAL, 3L, OnFailure.ALLOW, 50L, OnFailure.REFUSE, 0L);
    Map<OnFailure, RedisStore> stores = new TreeMap<>();
    for (OnFailure policy : OnFailure.values()) {
      stores.put(policy, connect(builder().prefix(policy.name()).onFailure(policy)));
      admitted(limiter(stores.get(policy), LIMIT), "k", 2);
    }

    fault.begin(redis);
    stores.forEach(
        (policy, store) -> {
          assertThat(admitted(limiter(store, LIMIT), "k", 50))
              .as("%s", policy)
              .isEqualTo(expected.get(policy));
          assertThat(stats(store, LIMIT).fallbackDecisions()).isEqualTo(50);
          assertThat(stats(store, LIMIT).storeWaits()).as("only the first waits").isBetween(2L, 3L);
        });
    fault.end(redis);
    awaitRecoveries(3);

    assertThat(log.linesWith("WARNING Redis is down")).hasSize(3);
    assertThat(log.lines()).hasSize(6);
    for (RedisStore store : stores.values()) {
      assertThat(admitted(limiter(store, LIMIT), "fresh", 9)).isEqualTo(5);
      assertThat(stats(store, LIMIT).fallbackDecisions()).isEqualTo(50);
    }
    // The permits of the outage reach Redis. The first one's fate may be unknown.
    assertThat(5 - limiter(stores.get(OnFailure.LOCAL), LIMIT).peek("k").remaining())
        .isGreaterThanOrEqualTo(fault == Fault.KILLED ? 2 : 4);
  }

  @Test
  void aFlushedScriptCacheIsNoOutage() {
    RedisStore store = connect(patient());
    RateLimiter limiter = limiter(store, LIMIT);
    for (long left = 4; left >= 0; left--) {
      redis.call("SCRIPT", "FLUSH");
      assertThat(limiter.tryAcquire("k").remaining()).isEqualTo(left);
    }
    assertThat(stats(store, LIMIT).fallbackDecisions()).isZero();
    assertThat(log.lines()).isEmpty();
  }

  @Test
  void aChargeWhoseReplyIsDroppedIsMadeOnce() throws IOException {
    ReplyDropper proxy = closing(new ReplyDropper(redis.port()));
    RateLimiter limiter =
        limiter(connect(builder().timeout(Duration.ofSeconds(3)), proxy.uri()), LIMIT);
    limiter.tryAcquire("k");
    proxy.hangUpInsteadOfAnswering(":api:");
    assertThat(limiter.tryAcquire("k").allowed()).isTrue();
    awaitRecoveries(1);
    assertThat(limiter.peek("k").remaining()).isEqualTo(3);
    assertThat(log.linesWith("Redis is down")).hasSize(1);
  }

  @Test
  void aChargeThatWasNeverSentIsReportedLater() {
    RateLimiter limiter = limiter(closing(builder().connect(redis.uri())), LIMIT);
    redis.call("CONFIG", "SET", "maxmemory", "1");
    assertThat(admitted(limiter, "k", 1)).isEqualTo(1);
    redis.call("CONFIG", "SET", "maxmemory", "0");
    awaitRecoveries(1);
    assertThat(admitted(limiter, "k", 9)).isEqualTo(4);
  }

  @Test
  void aSlotOnTheMoveAffectsOnlyItsOwnKeys() {
    RedisCluster cluster = closing(new RedisCluster());
    RedisStore store =
        closing(patient().onFailure(OnFailure.REFUSE).connect(cluster.nodes.get(0).uri()));
    limiter(store, LIMIT).tryAcquire("moving");
    RedisServer from =
        cluster.nodes.stream()
            .filter(node -> !node.call("KEYS", "*:api:*").isEmpty())
            .findAny()
            .orElseThrow();
    RedisServer to = cluster.nodes.get((cluster.nodes.indexOf(from) + 1) % 3);
    String slot = from.call("CLUSTER", "KEYSLOT", Fingerprint.of("moving").toString());
    to.call("CLUSTER", "SETSLOT", slot, "IMPORTING", from.call("CLUSTER", "MYID"));
    from.call("CLUSTER", "SETSLOT", slot, "MIGRATING", to.call("CLUSTER", "MYID"));

    RateLimiter both = limiter(store, LIMIT + ", 9/day");
    assertThat(admitted(both, "moving", 3)).isZero();
    assertThat(admitted(both, "other", 9)).isEqualTo(5);
    assertThat(log.lines()).isEmpty();
  }

  @Test
  void anApplicationStartsWithRedisDownAndConnectsLater() {
    redis.kill();
    HttpLimiter limiter =
        closing(
            HttpLimiter.builder()
                .set("limit", LIMIT)
                .set("store", redis.uri())
                .set("store-timeout", "20s")
                .set("on-store-failure", "Refuse")
                .build());
    Verdict verdict = Engine.of(limiter).check(FakeRequest.get("/"), Endpoint.NONE);
    Map<String, String> headers = new HashMap<>();
    verdict.writeHeaders(headers::put);
    assertThat(verdict.status()).isEqualTo(503);
    assertThat(headers).containsEntry("Retry-After", "1").doesNotContainKey("RateLimit");
    assertThatThrownBy(() -> limiter.management().reset("default", "192.0.2.1"))
        .hasMessageContaining("Redis is down");

    redis.restart();
    awaitRecoveries(1);
    assertThat(Engine.of(limiter).check(FakeRequest.get("/"), Endpoint.NONE).allowed()).isTrue();
    assertThat(limiter.stats().get("default").fallbackDecisions()).isEqualTo(1);
  }

  @Test
  void memoryStaysBoundedThroughALongOutage() {
    RedisStore store = connect(builder());
    RateLimiter limiter =
        RateLimiter.builder().name("api").limit("1000/h").maxKeys(1000).store(store).build();
    redis.kill();
    long[] heapBytes = new long[2];
    for (int half = 0; half < 2; half++) {
      for (int i = 0; i < 100_000; i++) {
        limiter.tryAcquire(half + "-" + i);
      }
      System.gc();
      heapBytes[half] = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
    assertThat(heapBytes[1] - heapBytes[0]).isLessThan(2_000_000);
    assertThat(stats(store, "1000/h").keysHeld()).isEqualTo(1000);
  }

  @Test
  void oneFrozenShardIsOneOutageAndDoesNotFlap() {
    RedisCluster cluster = closing(new RedisCluster());
    RedisStore store = closing(builder().connect(cluster.nodes.get(0).uri()));
    RateLimiter limiter = limiter(store, LIMIT);
    RedisServer other =
        cluster.nodes.stream()
            .filter(node -> node.call("KEYS", "*heartbeats").isEmpty())
            .findAny()
            .orElseThrow();
    other.freeze();
    assertThat(IntStream.range(0, 30).mapToLong(i -> admitted(limiter, "k" + i, 3)).sum())
        .isEqualTo(90);
    other.thaw();
    awaitRecoveries(1);
    assertThat(log.linesWith("Redis is down")).hasSize(1);
    long fallbacks = stats(store, LIMIT).fallbackDecisions();
    assertThat(IntStream.range(0, 30).mapToLong(i -> admitted(limiter, "new" + i, 9)).sum())
        .isEqualTo(150);
    assertThat(stats(store, LIMIT).fallbackDecisions()).isPositive().isEqualTo(fallbacks);
  }
}
