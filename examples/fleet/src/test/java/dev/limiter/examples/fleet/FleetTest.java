package dev.limiter.examples.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.redis.testing.RedisServer;
import dev.limiter.redis.testing.RequiresRedis;
import org.junit.jupiter.api.Test;

@RequiresRedis
class FleetTest {
  @Test
  void theFleetAdmitsOneLimitBetweenItsNodes() throws Exception {
    try (RedisServer redis = RedisServer.start()) {
      Fleet.Result result = Fleet.drive(redis.uri());
      assertThat(result.admitted()).isBetween(1000L, 1050L);
      assertThat(result.fallbackDecisions()).isZero();
    }
  }
}
