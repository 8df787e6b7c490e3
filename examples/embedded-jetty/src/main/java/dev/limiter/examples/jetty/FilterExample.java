package dev.limiter.examples.jetty;

import dev.limiter.http.HttpLimiter;
import dev.limiter.servlet.RateLimitFilter;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.EnumSet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;

/** Servlets in embedded Jetty, behind a {@link RateLimitFilter} that is set up in code. */
public final class FilterExample {
  private FilterExample() {}

  public static void main(String[] args) throws Exception {
    try (HttpLimiter limiter = limiter()) {
      start(limiter, 8080).join();
    }
  }

  static HttpLimiter limiter() {
    return HttpLimiter.builder().set("limit", "5/min").set("key", "header:X-Api-Key").build();
  }

  static Server start(HttpLimiter limiter, int port) throws Exception {
    ServletContextHandler context = new ServletContextHandler("/");
    context.addFilter(new RateLimitFilter(limiter), "/*", EnumSet.of(DispatcherType.REQUEST));
    context.addServlet(new Hello(), "/*");

    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    server.setHandler(context);
    server.start();
    return server;
  }

  private static final class Hello extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      response.getWriter().print("Hello\n");
    }
  }
}
