package dev.limiter.examples.fleet;

import dev.limiter.http.HttpLimiter;
import dev.limiter.http.RuleStats;
import dev.limiter.jetty.RateLimitHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;

/** One node of the fleet. The {@code store} setting is all that makes it share its count. */
final class Gateway {
  static final int PER_MINUTE = 1000;

  private final HttpLimiter limiter;
  private final Server server =
      new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

  Gateway(String store) throws Exception {
    limiter =
        HttpLimiter.builder()
            .set("limit", PER_MINUTE + "/min")
            .set("key", "header:X-Api-Key")
            .set("store", store)
            // The nodes, Redis and the clients all share one machine, which may be a busy one.
            .set("store-timeout", "5s")
            .build();
    server.setHandler(new RateLimitHandler(limiter, new Ok()));
    server.start();
  }

  URI uri() {
    return server.getURI();
  }

  long fallbackDecisions() {
    return limiter.stats().values().stream().mapToLong(RuleStats::fallbackDecisions).sum();
  }

  void stop() throws Exception {
    server.stop();
    limiter.close();
  }

  private static final class Ok extends Handler.Abstract {
    @Override
    public boolean handle(Request request, Response response, Callback callback) {
      callback.succeeded();
      return true;
    }
  }
}
