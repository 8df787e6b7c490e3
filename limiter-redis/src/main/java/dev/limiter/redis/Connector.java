package dev.limiter.redis;

import io.lettuce.core.RedisClient;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.codec.ByteArrayCodec;
import java.time.Duration;

/** Opens connections to Redis. */
interface Connector {
  /** How long connecting may take. No request waits for it. */
  Duration PATIENCE = Duration.ofSeconds(2);

  /** Blocks until there is a new connection. */
  StatefulConnection<byte[], byte[]> connect();

  /** Takes any password out of a message. */
  default String redact(String message) {
    return message;
  }

  /** Releases whatever the connector created. */
  default void close() {}

  static StatefulConnection<byte[], byte[]> open(RedisClient client) {
    return client.connect(ByteArrayCodec.INSTANCE);
  }

  static StatefulConnection<byte[], byte[]> open(RedisClusterClient client) {
    client.refreshPartitions(); // The last connection may have been lost to a failover.
    StatefulRedisClusterConnection<byte[], byte[]> connection =
        client.connect(ByteArrayCodec.INSTANCE);
    try {
      // Left to itself, Lettuce reaches each shard on first use, within some decision's timeout.
      for (RedisClusterNode node : connection.getPartitions()) {
        if (!node.hasNoSlots()) {
          connection.getConnection(node.getUri().getHost(), node.getUri().getPort());
        }
      }
      return connection;
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }
}
