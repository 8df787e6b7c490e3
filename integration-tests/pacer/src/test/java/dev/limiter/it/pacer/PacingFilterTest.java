package dev.limiter.it.pacer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.limiter.client.Pacer;
import dev.limiter.examples.webhooks.Load;
import dev.limiter.examples.webhooks.ShopApi;
import dev.limiter.jaxrs.PacingFilter;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.client.ClientRequestFilter;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The client filter, on Jersey. */
@Timeout(120)
class PacingFilterTest {
  private static Response get(Client client, ShopApi api, String shop) {
    try (Response response = client.target(api.orderRequest(shop).uri()).request().get()) {
      return response;
    }
  }

  private static ShopApi refusingApi() throws IOException {
    return new ShopApi(
        () ->
            (nowSeconds, addHeader) -> {
              addHeader.accept("Retry-After", "3600");
              return false;
            });
  }

  @Test
  void eightThreadsGetNo429() throws Exception {
    Pacer pacer = Pacer.of(ShopApiTest.BUCKET_LIMIT);
    Client client = ClientBuilder.newClient().register(new PacingFilter(pacer));
    try (client;
        ShopApi api = ShopApiTest.apiWith(ShopApiTest.BUCKET_LIMIT)) {
      Load.run(ShopApiTest.CALLS, ShopApiTest.THREADS, number -> get(client, api, "acorn"));
      ShopApiTest.assertAllServedAtFirstTry(api);
    }
  }

  @Test
  void answersByItselfWhileAKeyIsPaused() throws Exception {
    PacingFilter byShop = new PacingFilter(Pacer.of("9/s"), request -> request.getUri().getQuery());
    try (Client client = ClientBuilder.newClient().register(byShop);
        ShopApi api = refusingApi()) {
      get(client, api, "acorn");
      Response own = get(client, api, "acorn");
      assertThat(own.getStatus()).isEqualTo(429);
      assertThat(Long.parseLong(own.getHeaderString("Retry-After"))).isBetween(3400L, 3601L);
      assertThat(api.refused()).isEqualTo(1);
      get(client, api, "birch");
      assertThat(api.refused()).isEqualTo(2);
    }
  }

  @Test
  void learnsNothingFromARequestThatWasNotSent() throws Exception {
    ClientRequestFilter refuser =
        request -> request.abortWith(Response.status(429).header("Retry-After", 3600).build());
    Pacer pacer = Pacer.of("9/s");
    try (Client client = ClientBuilder.newClient();
        ShopApi api = refusingApi()) {
      client.register(refuser, 1).register(new PacingFilter(pacer, request -> "acorn"));
      assertThat(get(client, api, "acorn").getStatus()).isEqualTo(429);
      assertThat(pacer.acquireAsync("acorn")).isCompleted();
    }
  }

  @Test
  void anInterruptedCallerSendsNothing() throws Exception {
    try (Client client = ClientBuilder.newClient().register(new PacingFilter(Pacer.of("9/s")));
        ShopApi api = refusingApi()) {
      Thread.currentThread().interrupt();
      assertThatThrownBy(() -> get(client, api, "acorn")).isInstanceOf(ProcessingException.class);
      assertThat(Thread.interrupted()).isTrue();
      assertThat(api.refused()).isZero();
    }
  }
}
