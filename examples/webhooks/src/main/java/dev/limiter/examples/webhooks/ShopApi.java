package dev.limiter.examples.webhooks;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** A stand-in for a shop platform's API: a quota for each shop, behind a jittery network. */
public final class ShopApi implements AutoCloseable {
  /** A call is delayed by up to this long before it is counted, and again after. */
  private static final int MAX_DELAY_MILLIS = 10;

  private final Supplier<Quota> newQuota;
  private final Map<String, Quota> quotas = new HashMap<>();
  private final long startNanos = System.nanoTime();
  private final AtomicInteger served = new AtomicInteger();
  private final AtomicInteger refused = new AtomicInteger();
  private final LocalServer server;

  /** Starts the API on loopback. */
  public ShopApi(Supplier<Quota> newQuota) throws IOException {
    this.newQuota = newQuota;
    this.server = new LocalServer(this::answer);
  }

  /** Returns a request that spends one call of a shop's quota. */
  public HttpRequest orderRequest(String shop) {
    return HttpRequest.newBuilder(server.uri("/orders?" + shop)).build();
  }

  /** Spends one call of a shop's quota as another program would, outside the totals. */
  public void spendElsewhere(String shop) {
    admit(shop, (name, value) -> {});
  }

  /** Returns how many requests were answered 200. */
  public int served() {
    return served.get();
  }

  /** Returns how many requests were answered 429. */
  public int refused() {
    return refused.get();
  }

  private int answer(HttpExchange exchange) throws InterruptedException {
    travel();
    String shop = String.valueOf(exchange.getRequestURI().getQuery());
    boolean admitted = admit(shop, exchange.getResponseHeaders()::add);
    (admitted ? served : refused).incrementAndGet();
    travel();
    return admitted ? 200 : 429;
  }

  private synchronized boolean admit(String shop, BiConsumer<String, String> addHeader) {
    Quota quota = quotas.computeIfAbsent(shop, unused -> newQuota.get());
    return quota.admit((System.nanoTime() - startNanos) / 1e9, addHeader);
  }

  private static void travel() throws InterruptedException {
    Thread.sleep(ThreadLocalRandom.current().nextInt(MAX_DELAY_MILLIS + 1));
  }

  @Override
  public void close() {
    server.close();
  }
}
