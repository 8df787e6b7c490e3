package dev.limiter.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.limiter.contract.AdapterContract;
import dev.limiter.contract.Call;
import dev.limiter.contract.Reply;
import dev.limiter.contract.RunningServer;
import dev.limiter.http.HttpLimiter;
import dev.limiter.jaxrs.RateLimitFeature;
import dev.limiter.jaxrs.RateLimited;
import dev.limiter.jetty.RateLimitHandler;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.core.Application;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.management.ObjectName;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.glassfish.grizzly.http.server.NetworkListener;
import org.glassfish.jersey.grizzly2.httpserver.GrizzlyHttpServerFactory;
import org.glassfish.jersey.jdkhttp.JdkHttpServerFactory;
import org.glassfish.jersey.jetty.JettyHttpContainer;
import org.glassfish.jersey.server.ContainerFactory;
import org.glassfish.jersey.server.ResourceConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jersey outside of a servlet container. */
@Timeout(120)
class JerseyServersTest {
  private static final URI LOOPBACK = URI.create("http://127.0.0.1:0/");
  private static final int GRIZZLY_THREADS = 4;

  static RunningServer grizzly(Application application) throws IOException {
    var server =
        GrizzlyHttpServerFactory.createHttpServer(
            LOOPBACK, ResourceConfig.forApplication(application), false);
    NetworkListener listener = server.getListener("grizzly");
    listener
        .getTransport()
        .getWorkerThreadPoolConfig()
        .setCorePoolSize(GRIZZLY_THREADS)
        .setMaxPoolSize(GRIZZLY_THREADS);
    server.start();
    return new RunningServer(listener.getPort(), server::shutdownNow);
  }

  private static RunningServer jetty(Application application) throws Exception {
    return jetty(ContainerFactory.createContainer(JettyHttpContainer.class, application));
  }

  private static RunningServer jetty(Handler handler) throws Exception {
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    server.setHandler(handler);
    server.start();
    return new RunningServer(server.getURI().getPort(), server::stop);
  }

  private static RunningServer jdk(Application application) throws IOException {
    HttpServer server =
        JdkHttpServerFactory.createHttpServer(
            LOOPBACK, ResourceConfig.forApplication(application), false);
    server.start();
    return new RunningServer(server.getAddress().getPort(), () -> server.stop(0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"grizzly", "jetty"})
  void findsTheAddressPathAndQuery(String name) throws Exception {
    App app =
        new App(SetUpSuite.Reports.class)
            .property("limiter.limit", "1/hour")
            .property("limiter.path", "/reports/mine")
            .property("limiter.key", "query:k")
            .property("limiter.trusted-proxies", "127.0.0.1");
    try (RunningServer server = name.equals("grizzly") ? grizzly(app) : jetty(app)) {
      assertThat(server.get("/reports").statuses(3)).containsExactly(200, 200, 429);
      assertThat(server.get("/reports").header("X-Forwarded-For", "192.0.2.1").status())
          .as("believed only if the peer is known to be 127.0.0.1")
          .isEqualTo(200);
      assertThat(server.post("/reports/mine?k=a", "").statuses(2)).containsExactly(405, 429);
      assertThat(server.post("/reports/mine?k=b", "").status()).isEqualTo(405);
    }
  }

  @Test
  void aHandlerAndTheFeatureOnJettyChargeARuleOnce() throws Exception {
    try (HttpLimiter limiter = HttpLimiter.builder().set("limit", "4/hour").build()) {
      App app = new App(Keyed.class, new RateLimitFeature(limiter));
      Handler jersey = ContainerFactory.createContainer(JettyHttpContainer.class, app);
      try (RunningServer server = jetty(new RateLimitHandler(limiter, jersey))) {
        Call keyed = server.get("/keyed").header("X-Api-Key", "a");
        assertThat(keyed.send().headers("RateLimit"))
            .singleElement()
            .asString()
            .contains(";r=3;", ";r=0;");
        assertThat(keyed.statuses(3)).as("the rule is refunded").containsExactly(429, 429, 429);
        assertThat(server.get("/missing").statuses(4)).containsExactly(404, 404, 404, 429);
      }
    }
  }

  @Test
  void waitersLeaveHalfOfGrizzlysThreadsFree() throws Exception {
    HttpLimiter limiter =
        HttpLimiter.builder()
            .set("limit", "1/hour")
            .set("key", "query:k")
            .set("wait", "1day")
            .build();
    try (RunningServer server =
        grizzly(new App(ScriptedResource.class, new RateLimitFeature(limiter)))) {
      Call busy = server.get("/a?k=busy");
      assertThat(busy.status()).isEqualTo(200);
      List<CompletableFuture<Reply>> sent = Stream.generate(busy::sendAsync).limit(10).toList();
      AdapterContract.await(
          "all but the waiters are refused",
          () -> sent.stream().filter(reply -> !reply.isDone()).count() == GRIZZLY_THREADS / 2);
      assertThat(server.get("/a?k=other").status()).isEqualTo(200);
      limiter.close();
      assertThat(sent).allMatch(reply -> reply.join().status() == 429);
    } finally {
      limiter.close();
    }
  }

  @Path("keyed")
  public static class Keyed {
    @GET
    @RateLimited(value = "1/hour", key = "header:X-Api-Key")
    public String get() {
      return "keyed";
    }
  }

  @Test
  void withoutAnAddressALimitThatNeedsOneStopsStartUp() {
    assertThatThrownBy(() -> jdk(new App(SetUpSuite.Reports.class)))
        .hasMessageContainingAll("Reports.list()", "this server gives none");
    assertThatThrownBy(() -> jdk(new App(Keyed.class).property("limiter.limit", "5/min")))
        .hasMessageContainingAll("A rule in the settings", "this server gives none");
  }

  @Test
  void withoutAnAddressKeylessRequestsDoNotShareABucket() throws Exception {
    try (RunningServer server = jdk(new App(Keyed.class))) {
      assertThat(server.get("/keyed").header("X-Api-Key", "a").statuses(2))
          .containsExactly(200, 429);
      Reply keyless = server.get("/keyed").send();
      assertThat(keyless.status()).isEqualTo(503);
      assertThat(keyless.body()).contains("needs the client's address");
    }
  }

  @Test
  void closesItsOwnLimiterAtShutdownAndMakesNoneForAClient() throws Exception {
    Callable<Set<ObjectName>> limiters =
        () ->
            ManagementFactory.getPlatformMBeanServer()
                .queryNames(new ObjectName("dev.limiter:name=jaxrs*,*"), null);
    try (RunningServer server = grizzly(new App(Keyed.class));
        Client client = ClientBuilder.newClient().register(RateLimitFeature.class)) {
      assertThat(
              client
                  .target("http://127.0.0.1:" + server.port() + "/keyed")
                  .request()
                  .get(String.class))
          .isEqualTo("keyed");
      assertThat(limiters.call()).hasSize(1);
    }
    assertThat(limiters.call()).isEmpty();
  }

  /** Runs in a class loader of its own. */
  public static class Isolated implements Callable<List<Integer>> {
    @Override
    public List<Integer> call() throws IOException {
      var server =
          GrizzlyHttpServerFactory.createHttpServer(
              URI.create("http://127.0.0.1:0/"), new ResourceConfig(SetUpSuite.Reports.class));
      int port = server.getListener("grizzly").getPort();
      try (RunningServer running = new RunningServer(port, server::shutdownNow)) {
        return running.get("/reports").statuses(3);
      }
    }
  }

  @Test
  void runsWithoutTheServletApi() throws Exception {
    List<URL> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.isEmpty() && !entry.matches(".*(servlet|jetty)[^/]*(\\.jar|/target/classes)")) {
        jars.add(new File(entry).toURI().toURL());
      }
    }
    Thread thread = Thread.currentThread();
    ClassLoader original = thread.getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      assertThat(loader.getResource("jakarta/servlet/ServletContext.class")).isNull();
      thread.setContextClassLoader(loader);
      Callable<?> isolated =
          (Callable<?>) loader.loadClass(Isolated.class.getName()).getConstructor().newInstance();
      assertThat(isolated.call()).isEqualTo(List.of(200, 200, 429));
    } finally {
      thread.setContextClassLoader(original);
    }
  }
}
