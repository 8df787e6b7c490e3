package dev.limiter.it.pacer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.limiter.client.Pacer;
import dev.limiter.client.WaitTooLongException;
import dev.limiter.examples.webhooks.Load;
import dev.limiter.examples.webhooks.ShopApi;
import dev.limiter.redis.RedisStore;
import dev.limiter.redis.testing.RedisServer;
import dev.limiter.redis.testing.RequiresRedis;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Counters;
import dev.limiter.spi.Outcome;
import dev.limiter.spi.Store;
import java.net.http.HttpClient;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three nodes, each with its own connection to one real Redis. */
@RequiresRedis
@Timeout(120)
class RedisFleetTest {
  /** Records the counters that a pacer uses, to show that Redis made all their decisions. */
  private record Watched(Store store, List<Counters> used) implements Store {
    @Override
    public Counters counters(String name, Allowance allowance, long maxKeys) {
      Counters counters = store.counters(name, allowance, maxKeys);
      used.add(counters);
      return counters;
    }

    @Override
    public CompletableFuture<List<Outcome>> tryAcquireAll(List<Charge> charges) {
      return store.tryAcquireAll(charges);
    }

    @Override
    public CompletableFuture<List<Outcome>> peekAll(List<Charge> charges) {
      return store.peekAll(charges);
    }

    @Override
    public void close() {
      store.close();
    }
  }

  private final RedisServer server = RedisServer.start();
  private final List<Counters> used = new ArrayList<>();
  private final List<Store> stores = Stream.generate(this::connect).limit(3).toList();

  private Store connect() {
    return new Watched(
        RedisStore.builder().timeout(Duration.ofSeconds(20)).connect(server.uri()), used);
  }

  @AfterEach
  void nothingFellBack() {
    Counters.Stats stats =
        used.stream().map(Counters::stats).reduce(Counters.Stats::plus).orElseThrow();
    stores.forEach(Store::close);
    server.close();
    assertThat(stats.fallbackDecisions()).isZero();
    assertThat(stats.storeWaits()).isPositive();
  }

  private static Pacer shopPacer(Store redis) {
    Pacer pacer =
        Pacer.builder()
            .name("shop-api")
            .limit("2/s leaky-bucket burst=40")
            .store(redis)
            .maxWait(Duration.ofSeconds(10))
            .build();
    return pacer;
  }

  @ParameterizedTest
  @ValueSource(strings = {ShopApiTest.BUCKET_LIMIT, ShopApiTest.WINDOW_LIMIT})
  void threeNodesGetNo429(String limit) throws Exception {
    List<Pacer> nodes =
        stores.stream().map(store -> Pacer.builder().limit(limit).store(store).build()).toList();
    HttpClient client = HttpClient.newHttpClient();
    try (ShopApi api = ShopApiTest.apiWith(limit)) {
      Load.run(
          ShopApiTest.CALLS,
          ShopApiTest.THREADS,
          number ->
              nodes
                  .get(number % nodes.size())
                  .send("acorn", client, api.orderRequest("acorn"), BodyHandlers.ofString()));
      ShopApiTest.assertAllServedAtFirstTry(api);
    }
  }

  @Test
  void one429PausesEveryNode() throws Exception {
    List<Pacer> nodes = stores.stream().map(RedisFleetTest::shopPacer).toList();
    nodes.get(0).observe("acorn", 429, Map.of("Retry-After", List.of("3600")));
    // A node's commands reach Redis in order, so the pause is there once this returns.
    nodes.get(0).acquire("birch");
    for (Pacer node : nodes) {
      assertThat(
              catchThrowableOfType(WaitTooLongException.class, () -> node.acquire("acorn"))
                  .retryAfter())
          .isBetween(Duration.ofSeconds(3400), Duration.ofSeconds(3601));
    }
    assertThatCode(() -> nodes.get(1).acquire("birch")).doesNotThrowAnyException();
  }

  @Test
  void anotherNodeResumesOnlyAfterThePause() throws Exception {
    Pacer refused = Pacer.builder().store(stores.get(0)).build();
    Pacer other = Pacer.builder().store(stores.get(1)).build();
    long startNanos = System.nanoTime();
    refused.observe("acorn", 429, Map.of("Retry-After", List.of("0.6")));
    refused.acquire("birch");
    other.acquire("acorn");
    assertThat(Duration.ofNanos(System.nanoTime() - startNanos))
        .isGreaterThan(Duration.ofMillis(590));
  }
}
