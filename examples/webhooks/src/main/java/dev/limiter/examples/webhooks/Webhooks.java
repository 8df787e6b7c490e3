package dev.limiter.examples.webhooks;

import dev.limiter.client.Pacer;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * A service receives a shop platform's webhooks, and calls the platform's API for each. A sale
 * brings more webhooks than the API's bucket holds. This runs it without a pacer, and then with.
 */
public final class Webhooks {
  private static final List<String> SHOPS = List.of("acorn", "birch");
  private static final int WEBHOOKS_PER_SHOP = 50;

  private interface OrderFetcher {
    HttpResponse<String> fetch(String shop, HttpRequest request)
        throws IOException, InterruptedException;
  }

  private Webhooks() {}

  /** Prints the 429s of both runs. */
  public static void main(String[] args) throws Exception {
    System.out.println(
        WEBHOOKS_PER_SHOP
            + " webhooks from each of "
            + SHOPS.size()
            + " shops. Each shop's API has a bucket of 40 that leaks 2 calls a second.");
    HttpClient httpClient = HttpClient.newHttpClient();

    sale("without the pacer", (shop, request) -> httpClient.send(request, BodyHandlers.ofString()));

    Pacer pacer = Pacer.of("2/s leaky-bucket burst=40");
    sale(
        "with the pacer",
        (shop, request) -> {
          var response = pacer.send(shop, httpClient, request, BodyHandlers.ofString());
          return response;
        });
  }

  private static void sale(String title, OrderFetcher orders) throws Exception {
    HttpClient platform = HttpClient.newHttpClient();
    try (ShopApi api = new ShopApi(() -> Quota.leakyBucket(40, 2));
        LocalServer service =
            new LocalServer(
                webhook -> {
                  String shop = webhook.getRequestHeaders().getFirst("X-Shop");
                  return orders.fetch(shop, api.orderRequest(shop)).statusCode() == 200 ? 204 : 500;
                })) {
      Duration time =
          Load.run(
              WEBHOOKS_PER_SHOP * SHOPS.size(),
              8,
              number ->
                  platform.send(
                      HttpRequest.newBuilder(service.uri("/webhooks"))
                          .header("X-Shop", SHOPS.get(number % SHOPS.size()))
                          .POST(HttpRequest.BodyPublishers.noBody())
                          .build(),
                      BodyHandlers.discarding()));
      System.out.printf(
          Locale.ROOT,
          "%-18s %3d served, %3d answered 429, in %.1f s%n",
          title + ":",
          api.served(),
          api.refused(),
          time.toMillis() / 1000.0);
    }
  }
}
