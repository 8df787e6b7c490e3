package com.example.consumer;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import dev.limiter.servlet.RateLimitFilter;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import org.eclipse.jetty.ee10.servlet.FilterHolder;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.webapp.WebAppContext;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;

/** Serves a WAR, or else the filter with the given store, and prints the statuses of six requests. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws Exception {
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    server.setHandler(args[0].endsWith(".war") ? new WebAppContext(args[0], "/") : Embedded.filter(args[0]));
    server.start();
    try {
      HttpClient client = HttpClient.newHttpClient();
      HttpRequest request = HttpRequest.newBuilder(server.getURI().resolve("/missing")).build();
      for (int i = 0; i < 6; i++) {
        System.out.print(client.send(request, BodyHandlers.discarding()).statusCode() + " ");
      }
    } finally {
      server.stop();
    }
  }

  /** Apart, so that serving the WAR loads nothing of Limiter from outside it. */
  private static final class Embedded {
    static Handler filter(String store) {
      FilterHolder filter = new FilterHolder(RateLimitFilter.class);
      filter.setInitParameters(Map.of("limit", "5/min", "store", store, "store-timeout", "10s", "on-store-failure", "refuse"));
      ServletContextHandler context = new ServletContextHandler("/");
      context.addFilter(filter, "/*", null);
      return context;
    }
  }
}
