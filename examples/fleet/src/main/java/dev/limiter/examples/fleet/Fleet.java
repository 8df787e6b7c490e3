package dev.limiter.examples.fleet;

import dev.limiter.redis.testing.RedisServer;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.List;

/** One client calls four gateways in turn: first each counting by itself, then sharing a Redis. */
public final class Fleet {
  private static final int NODES = 4;
  private static final int REQUESTS = 4400;

  record Result(long admitted, long fallbackDecisions) {}

  private Fleet() {}

  public static void main(String[] args) throws Exception {
    System.out.printf(
        "%d requests to %d nodes, against a limit of %d a minute%n",
        REQUESTS, NODES, Gateway.PER_MINUTE);
    System.out.printf("Each counting in memory: %d admitted%n", drive("memory").admitted());
    try (RedisServer redis = RedisServer.start()) {
      Result shared = drive(redis.uri());
      System.out.printf(
          "Sharing one Redis:       %d admitted, %d decided without it%n",
          shared.admitted(), shared.fallbackDecisions());
    }
  }

  static Result drive(String store) throws Exception {
    List<Gateway> gateways = new ArrayList<>();
    try {
      for (int i = 0; i < NODES; i++) {
        gateways.add(new Gateway(store));
      }
      HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
      long admitted = 0;
      for (int i = 0; i < REQUESTS; i++) {
        HttpRequest request =
            HttpRequest.newBuilder(gateways.get(i % NODES).uri())
                .header("X-Api-Key", "demo")
                .build();
        admitted += client.send(request, BodyHandlers.discarding()).statusCode() == 200 ? 1 : 0;
      }
      return new Result(admitted, gateways.stream().mapToLong(Gateway::fallbackDecisions).sum());
    } finally {
      for (Gateway gateway : gateways) {
        gateway.stop();
      }
    }
  }
}
