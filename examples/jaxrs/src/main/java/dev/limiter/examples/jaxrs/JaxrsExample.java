package dev.limiter.examples.jaxrs;

import dev.limiter.jaxrs.RateLimitFeature;
import java.net.URI;
import org.glassfish.grizzly.http.server.HttpServer;
import org.glassfish.jersey.grizzly2.httpserver.GrizzlyHttpServerFactory;
import org.glassfish.jersey.server.ResourceConfig;

/** Serves {@link Reports} with Jersey on Grizzly. */
public final class JaxrsExample {
  private JaxrsExample() {}

  public static void main(String[] args) throws InterruptedException {
    start(8080);
    Thread.currentThread().join();
  }

  static HttpServer start(int port) {
    ResourceConfig application =
        new ResourceConfig(Reports.class)
            .register(RateLimitFeature.class)
            .property("limiter.rule.api.limit", "100/min")
            .property("limiter.rule.api.key", "header:X-Api-Key");
    return GrizzlyHttpServerFactory.createHttpServer(
        URI.create("http://127.0.0.1:" + port + "/"), application);
  }
}
