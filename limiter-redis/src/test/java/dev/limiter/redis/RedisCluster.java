package dev.limiter.redis;

import dev.limiter.redis.testing.RedisServer;
import java.util.ArrayList;
import java.util.List;

/** Three primaries that share the slots. */
final class RedisCluster implements AutoCloseable {
  final List<RedisServer> nodes = new ArrayList<>();

  RedisCluster() {
    int firstBusPort = 0;
    for (int i = 0; i < 3; i++) {
      int busPort = RedisServer.freePort();
      RedisServer node = RedisServer.start("cluster-enabled yes", "cluster-port " + busPort);
      nodes.add(node);
      node.call("CLUSTER", "ADDSLOTSRANGE", "" + i * 16384 / 3, "" + ((i + 1) * 16384 / 3 - 1));
      node.call("CLUSTER", "SET-CONFIG-EPOCH", "" + (i + 1));
      firstBusPort = i == 0 ? busPort : firstBusPort;
      node.call("CLUSTER", "MEET", "127.0.0.1", "" + nodes.get(0).port(), "" + firstBusPort);
    }
    RedisServer.await(
        "the cluster forms",
        () ->
            nodes.stream()
                .allMatch(node -> node.call("CLUSTER", "INFO").contains("cluster_state:ok")));
  }

  @Override
  public void close() {
    nodes.forEach(RedisServer::close);
  }
}
