package dev.limiter.redis;

import dev.limiter.redis.testing.RedisServer;
import dev.limiter.redis.testing.RequiresRedis;
import dev.limiter.spi.Store;
import dev.limiter.testing.FakeClock;
import dev.limiter.testing.StoreContract;
import io.lettuce.core.RedisClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

@RequiresRedis
class RedisContractTest extends StoreContract {
  private static RedisServer redis;
  private static RedisClient client;

  @BeforeAll
  static void start() {
    redis = RedisServer.start();
    client = RedisClient.create(RedisFixture.RESOURCES, redis.uri());
  }

  @AfterAll
  static void stop() {
    client.close();
    redis.close();
  }

  @Override
  protected Store newStore(FakeClock clock) {
    redis.call("FLUSHALL");
    return RedisFixture.patient().fakeTime(clock).connect(client);
  }

  @Override
  protected int timelines() {
    return 8;
  }
}
