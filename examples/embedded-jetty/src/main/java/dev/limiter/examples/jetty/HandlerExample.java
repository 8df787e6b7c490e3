package dev.limiter.examples.jetty;

import dev.limiter.http.HttpLimiter;
import dev.limiter.jetty.RateLimitHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;

/** Jetty without servlets, behind a {@link RateLimitHandler}. */
public final class HandlerExample {
  private HandlerExample() {}

  public static void main(String[] args) throws Exception {
    try (HttpLimiter limiter = limiter()) {
      start(limiter, 8080).join();
    }
  }

  static HttpLimiter limiter() {
    return HttpLimiter.builder().set("limit", "5/min").build();
  }

  static Server start(HttpLimiter limiter, int port) throws Exception {
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    server.setHandler(new RateLimitHandler(limiter, new Hello()));
    server.start();
    return server;
  }

  private static final class Hello extends Handler.Abstract {
    @Override
    public boolean handle(Request request, Response response, Callback callback) {
      Content.Sink.write(response, true, "Hello\n", callback);
      return true;
    }
  }
}
