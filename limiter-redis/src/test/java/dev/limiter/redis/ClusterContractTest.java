package dev.limiter.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.RateLimiter;
import dev.limiter.internal.Fingerprint;
import dev.limiter.redis.testing.RedisServer;
import dev.limiter.redis.testing.RequiresRedis;
import dev.limiter.spi.Store;
import dev.limiter.testing.FakeClock;
import dev.limiter.testing.StoreContract;
import io.lettuce.core.cluster.RedisClusterClient;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

@RequiresRedis
class ClusterContractTest extends StoreContract {
  private static RedisCluster cluster;
  private static RedisClusterClient client;

  @BeforeAll
  static void start() {
    cluster = new RedisCluster();
    client = RedisClusterClient.create(RedisFixture.RESOURCES, cluster.nodes.get(0).uri());
  }

  @AfterAll
  static void stop() {
    client.close();
    cluster.close();
  }

  @Override
  protected Store newStore(FakeClock clock) {
    cluster.nodes.forEach(node -> node.call("FLUSHALL"));
    return RedisFixture.patient().fakeTime(clock).connect(client);
  }

  @Override
  protected int timelines() {
    return 3;
  }

  @Test
  void oneNodesUriFindsTheWholeClusterAndFollowsAMovedSlot() {
    try (RedisStore store =
        RedisFixture.patient()
            .connect("redis://127.0.0.1:1," + cluster.nodes.get(1).uri().substring(8))) {
      String slot =
          cluster.nodes.get(0).call("CLUSTER", "KEYSLOT", Fingerprint.of("moved").toString());
      RedisServer target = cluster.nodes.get(Integer.parseInt(slot) < 16384 / 3 ? 1 : 0);
      String targetId = target.call("CLUSTER", "MYID");
      target.call("CLUSTER", "SETSLOT", slot, "NODE", targetId);
      target.call("CLUSTER", "BUMPEPOCH");
      cluster.nodes.forEach(node -> node.call("CLUSTER", "SETSLOT", slot, "NODE", targetId));

      RateLimiter limiter = RedisFixture.limiter(store, "2/min");
      assertThat(RedisFixture.admitted(limiter, "moved", 3)).isEqualTo(2);
      assertThat(target.call("CLUSTER", "COUNTKEYSINSLOT", slot)).isEqualTo("1");
      assertThat(
              IntStream.range(0, 60)
                  .mapToLong(i -> RedisFixture.admitted(limiter, "k" + i, 3))
                  .sum())
          .isEqualTo(120);
      assertThat(cluster.nodes).allMatch(node -> !node.call("KEYS", "*:api:*").isEmpty());
      assertThat(RedisFixture.stats(store, "2/min").fallbackDecisions()).isZero();
    }
  }
}
