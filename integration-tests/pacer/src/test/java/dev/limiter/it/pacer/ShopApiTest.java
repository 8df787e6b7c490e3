package dev.limiter.it.pacer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.client.Pacer;
import dev.limiter.examples.webhooks.Load;
import dev.limiter.examples.webhooks.Quota;
import dev.limiter.examples.webhooks.ShopApi;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** 500 calls to a loopback server with random latency, whose quota owes nothing to ours. */
@Timeout(120)
class ShopApiTest {
  static final int CALLS = 500;
  static final int THREADS = 8;
  static final String BUCKET_LIMIT = "200/s leaky-bucket burst=40";
  static final String WINDOW_LIMIT = "200/s fixed-window";

  private final HttpClient client = HttpClient.newHttpClient();

  static ShopApi apiWith(String limit) throws IOException {
    return new ShopApi(
        () -> limit.equals(BUCKET_LIMIT) ? Quota.leakyBucket(40, 200) : Quota.fixedWindow(200));
  }

  static void assertAllServedAtFirstTry(ShopApi api) {
    assertThat(api.refused()).as("429s").isZero();
    assertThat(api.served()).isEqualTo(CALLS);
  }

  @ParameterizedTest
  @ValueSource(strings = {BUCKET_LIMIT, WINDOW_LIMIT})
  void eightThreadsGetNo429(String limit) throws Exception {
    Pacer pacer = Pacer.of(limit);
    try (ShopApi api = apiWith(limit)) {
      Load.run(
          CALLS,
          THREADS,
          number ->
              pacer.send("acorn", client, api.orderRequest("acorn"), BodyHandlers.ofString()));
      assertAllServedAtFirstTry(api);
    }
  }

  @Test
  void callsSentAllAtOnceGetNo429() throws Exception {
    Pacer pacer = Pacer.of(BUCKET_LIMIT);
    try (ShopApi api = apiWith(BUCKET_LIMIT)) {
      Stream.generate(
              () ->
                  pacer.sendAsync(
                      "acorn", client, api.orderRequest("acorn"), BodyHandlers.ofString()))
          .limit(CALLS)
          .toList()
          .forEach(CompletableFuture::join);
      assertAllServedAtFirstTry(api);
    }
  }

  @Test
  void anotherClientGetsNo429() throws Exception {
    Pacer pacer = Pacer.of(BUCKET_LIMIT);
    String shop = "acorn";
    try (ShopApi api = apiWith(BUCKET_LIMIT)) {
      URI uri = api.orderRequest(shop).uri();
      Load.run(
          CALLS,
          THREADS,
          number -> {
            pacer.acquire(shop);
            HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
            pacer.observe(shop, connection.getResponseCode(), connection.getHeaderFields());
          });
      assertAllServedAtFirstTry(api);
    }
  }

  /** How few are refused depends on timing, so the simulations and the benchmark show that. */
  @Test
  void everyCallIsServedBesideAnotherProgram() throws Exception {
    Pacer pacer = Pacer.of(BUCKET_LIMIT);
    ScheduledExecutorService otherProgram = Executors.newSingleThreadScheduledExecutor();
    try (ShopApi api = apiWith(BUCKET_LIMIT)) {
      var unused =
          otherProgram.scheduleWithFixedDelay(
              () -> api.spendElsewhere("acorn"), 0, 10, MILLISECONDS);
      Load.run(
          CALLS,
          THREADS,
          number ->
              pacer.send("acorn", client, api.orderRequest("acorn"), BodyHandlers.ofString()));
      assertThat(api.served()).isEqualTo(CALLS);
    } finally {
      otherProgram.shutdownNow();
    }
  }
}
