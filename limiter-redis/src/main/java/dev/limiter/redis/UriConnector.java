package dev.limiter.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.resource.ClientResources;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.time.Duration;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Connects to a URI through clients of its own. It asks the server whether it is a Cluster. */
final class UriConnector implements Connector {
  private final RedisAddress address;
  private final ClientResources resources =
      ClientResources.builder().ioThreadPoolSize(2).computationThreadPoolSize(2).build();
  private final RedisClient client = RedisClient.create(resources);
  private final ClientOptions options =
      ClientOptions.builder()
          .autoReconnect(false) // Link reconnects, and Batcher times calls.
          .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
          .socketOptions(SocketOptions.builder().connectTimeout(PATIENCE).build())
          .build();
  private volatile @Nullable RedisClusterClient cluster;

  UriConnector(RedisAddress address) {
    this.address = address;
    client.setOptions(options);
  }

  @Override
  public StatefulConnection<byte[], byte[]> connect() {
    RedisClusterClient known = cluster;
    if (known != null) {
      return Connector.open(known);
    }
    StatefulRedisConnection<byte[], byte[]> connection = connectToAnySeed();
    boolean keep = false;
    try {
      keep = !isCluster(connection);
    } finally {
      if (!keep) {
        connection.close();
      }
    }
    if (keep) {
      return connection;
    }
    RedisClusterClient created = RedisClusterClient.create(resources, address.seeds());
    created.setOptions(
        ClusterClientOptions.builder(options)
            // Otherwise a command that is redirected to a new shard is rejected while it connects.
            .disconnectedBehavior(ClientOptions.DisconnectedBehavior.ACCEPT_COMMANDS)
            .topologyRefreshOptions(
                ClusterTopologyRefreshOptions.builder()
                    .enablePeriodicRefresh(Duration.ofSeconds(30))
                    .build())
            .build());
    cluster = created;
    return Connector.open(created);
  }

  private StatefulRedisConnection<byte[], byte[]> connectToAnySeed() {
    for (Iterator<RedisURI> seeds = address.seeds().iterator(); ; ) {
      try {
        return client.connect(ByteArrayCodec.INSTANCE, seeds.next());
      } catch (RedisConnectionException e) {
        if (!seeds.hasNext()) {
          throw e;
        }
      }
    }
  }

  /** A Cluster's client needs this command anyway, so any user who can use one may run it. */
  private static boolean isCluster(StatefulRedisConnection<byte[], byte[]> connection) {
    try {
      connection.sync().clusterNodes();
      return true;
    } catch (RedisCommandExecutionException e) {
      return false;
    }
  }

  @Override
  public String redact(String message) {
    return address.redact(message);
  }

  @Override
  public void close() {
    RedisClusterClient known = cluster;
    if (known != null) {
      known.shutdown(Duration.ZERO, PATIENCE);
    }
    client.shutdown(Duration.ZERO, PATIENCE);
    long patienceMillis = PATIENCE.toMillis();
    resources.shutdown(0, patienceMillis, MILLISECONDS).awaitUninterruptibly(patienceMillis);
    try {
      // Netty's shutdown starts a thread that lingers for a second. A container would report it.
      GlobalEventExecutor.INSTANCE.awaitInactivity(patienceMillis, MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
