package dev.limiter.it.pacer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.client.Pacer;
import dev.limiter.examples.webhooks.Load;
import dev.limiter.http.HttpLimiter;
import dev.limiter.servlet.RateLimitFilter;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A pacer that knows no limit calls a servlet behind {@link RateLimitFilter}. */
@Timeout(120)
class OwnFilterTest {
  private static final class Hello extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {
      LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(MILLISECONDS.toNanos(5)));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "200/s, ietf",
    "'300/s fixed-window, 400/2s', ietf",
    "200/s token-bucket, ietf",
    "250/s, x-ratelimit"
  })
  void headersAloneAvoidEvery429(String limit, String headers) throws Exception {
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    try (HttpLimiter limiter =
        HttpLimiter.builder().set("limit", limit).set("headers", headers).build()) {
      ServletContextHandler context = new ServletContextHandler();
      context.addFilter(new RateLimitFilter(limiter), "/*", EnumSet.of(DispatcherType.REQUEST));
      context.addServlet(new Hello(), "/*");
      server.setHandler(context);
      server.start();

      Pacer pacer = Pacer.builder().retries(0).build();
      HttpClient client = HttpClient.newHttpClient();
      HttpRequest request = HttpRequest.newBuilder(server.getURI()).build();
      List<Integer> statuses = new CopyOnWriteArrayList<>();
      Load.run(
          ShopApiTest.CALLS,
          ShopApiTest.THREADS,
          number ->
              statuses.add(
                  pacer.send("api", client, request, BodyHandlers.discarding()).statusCode()));
      assertThat(statuses).hasSize(ShopApiTest.CALLS).containsOnly(200);
    } finally {
      server.stop();
    }
  }
}
