package dev.limiter.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.limiter.contract.AdapterContract;
import dev.limiter.contract.Reply;
import dev.limiter.jaxrs.RateLimitFeature;
import dev.limiter.jaxrs.RateLimited;
import dev.limiter.servlet.RateLimitFilter;
import jakarta.annotation.Priority;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.security.Principal;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javax.management.ObjectName;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways to register the feature, and how it works with what is around it. */
public abstract class SetUpSuite extends FeatureSuite {
  private static final EnumSet<DispatcherType> REQUESTS = EnumSet.of(DispatcherType.REQUEST);

  protected SetUpSuite(JaxrsRuntime runtime) {
    super(runtime);
  }

  @Path("reports")
  public static class Reports {
    @GET
    @RateLimited("2/hour")
    public String list() {
      return "list";
    }

    @GET
    @Path("mine")
    @RateLimited(value = "1/hour", key = "principal")
    public String mine() {
      return "mine";
    }
  }

  @Path("export")
  public static class Export {
    @GET
    @RateLimited(rule = "api", cost = 4)
    public String export() {
      return "export";
    }
  }

  /** Takes the user from a header, and answers 401 without one. */
  @Priority(Priorities.AUTHENTICATION)
  public static class Authentication implements ContainerRequestFilter {
    private record User(String getName) implements Principal, SecurityContext {
      @Override
      public Principal getUserPrincipal() {
        return this;
      }

      @Override
      public boolean isUserInRole(String role) {
        return role.equals(getName);
      }

      @Override
      public boolean isSecure() {
        return false;
      }

      @Override
      public String getAuthenticationScheme() {
        return "Header";
      }
    }

    @Override
    public void filter(ContainerRequestContext request) {
      String user = request.getHeaderString("X-User");
      if (user == null) {
        request.abortWith(Response.status(401).header("WWW-Authenticate", "Header").build());
      } else {
        request.setSecurityContext(new User(user));
      }
    }
  }

  @Test
  protected void registeringTheClassIsAllTheSetUpAndChargesOnce() throws Exception {
    serve(Reports.class, RateLimitFeature.class);
    assertAdmits(2, "/reports");
  }

  @Test
  protected void serviceDiscoveryNeedsNoSetUp() throws Exception {
    assumeTrue(runtime.discoversFeatures());
    serve(Reports.class);
    assertAdmits(2, "/reports");
  }

  public static class Bundle implements Feature {
    private final Feature inner;

    Bundle(Feature inner) {
      this.inner = inner;
    }

    @Override
    public boolean configure(FeatureContext context) {
      context.register(inner);
      return true;
    }
  }

  @Test
  protected void discoveryYieldsToAFeatureThatAnotherRegisters() throws Exception {
    serve(Reports.class, new Bundle(feature("limit", "1/min")));
    assertAdmits(1, "/reports");
  }

  @Test
  protected void readsRulesFromProperties() throws Exception {
    server =
        runtime.start(
            new App(Export.class, Reports.class, RateLimitFeature.class)
                .property("limiter.rule.api.limit", "9/hour")
                .property("limiter.rule.api.path", "none")
                .property("limiter.headers", "x-ratelimit"));
    assertThat(server.get("/export").send().header("X-RateLimit-Remaining")).isEqualTo("5");
    assertAdmits(1, "/export");
    assertAdmits(2, "/reports");
  }

  @Test
  protected void rulesCountRequestsThatMatchNothing() throws Exception {
    serve(Reports.class, feature("limit", "3/min"));
    assertThat(server.get("/nothing").send().remaining("default")).isEqualTo(2);
    assertThat(server.post("/reports", "").statuses(3)).containsExactly(405, 405, 429);
    Reply refused = server.get("/nothing").send();
    assertThat(refused.status()).isEqualTo(429);
    assertThat(refused.header("Content-Type")).isEqualTo("application/problem+json");
    assertThat(refused.body()).contains("\"violated-policies\":[\"default\"]");
    assertAdmits(0, "/reports");
  }

  @Test
  protected void pathsAreRelativeToTheServletContext() throws Exception {
    App app = new App(Reports.class, feature("limit", "1/min", "path", "/api/reports"));
    server = runtime.start(app, new ServletContextHandler("/shop"), "/api");
    assertAdmits(1, "/shop/api/reports");
  }

  @Test
  protected void annotationsRunAfterAuthentication() throws Exception {
    serve(Reports.class, new Authentication(), feature());
    assertThat(server.get("/reports/mine").statuses(3)).containsOnly(401);
    for (String user : List.of("alice", "bob")) {
      assertThat(server.get("/reports/mine").header("X-User", user).statuses(2))
          .containsExactly(200, 429);
    }
  }

  @Test
  protected void aLowerPriorityRunsThemBefore() throws Exception {
    serve(Reports.class, new Authentication(), feature().priority(Priorities.AUTHENTICATION - 1));
    assertThat(server.get("/reports").statuses(3)).containsExactly(401, 401, 429);
    stop();

    App app = new App(Reports.class, new Authentication(), RateLimitFeature.class);
    server = runtime.start(app.property("limiter.priority", 999));
    assertThat(server.get("/reports").statuses(3)).containsExactly(401, 401, 429);
  }

  @Test
  protected void rulesCountRejectedLoginsAndThenHideWhichAreRight() throws Exception {
    RateLimitFeature feature =
        feature(
            "limit",
            "2/min",
            "count-statuses",
            "401",
            "plan-from",
            "role",
            "plan.admin",
            "unlimited");
    serve(Reports.class, new Authentication(), feature);
    assertThat(server.get("/reports").statuses(3)).containsExactly(401, 401, 429);
    Reply wrong = server.get("/reports").send();
    Reply right = server.get("/reports").header("X-User", "alice").send();
    assertThat(right.status()).isEqualTo(429);
    assertThat(wrong.header("WWW-Authenticate")).isNull();
    assertThat(server.get("/reports").header("X-User", "admin").status()).isEqualTo(200);
  }

  @Test
  protected void sharesTheFiltersCountersAndMergesHeaders() throws Exception {
    ServletContextHandler context = new ServletContextHandler("/");
    context
        .addFilter(RateLimitFilter.class, "/*", REQUESTS)
        .setInitParameter("rule.api.limit", "9/hour");
    server =
        runtime.start(new App(Reports.class, Export.class, RateLimitFeature.class), context, "");

    Reply merged = server.get("/reports").send();
    assertThat(merged.header("RateLimit-Policy"))
        .matches("\"api\";q=9;w=3600, \"get-reports-\\w{8}\";q=2;w=3600");
    assertThat(merged.remaining("api")).isEqualTo(8);
    assertThat(server.get("/export").send().remaining("api")).isEqualTo(4);
    assertThat(server.get("/nothing").send().remaining("api")).isEqualTo(3);
    assertAdmits(1, "/reports");
    assertThat(server.get("/reports").send().remaining("api")).as("refunded").isEqualTo(2);
    assertAdmits(0, "/export");
  }

  @Test
  protected void findsAFormKeyAfterAServletFilterHasParsedTheBody() throws Exception {
    ServletContextHandler context = new ServletContextHandler("/");
    Filter parsing =
        (request, response, chain) -> {
          request.getParameterMap();
          chain.doFilter(request, response);
        };
    context.addFilter(parsing, "/*", REQUESTS);
    server = runtime.start(new App(AnnotationSuite.Shop.class, feature()), context, "");
    assertThat(server.post("/shop/login", "user=alice").statuses(2)).containsExactly(200, 429);
    assertThat(server.post("/shop/login", "user=bob").send().body()).isEqualTo("bob");
  }

  @Test
  protected void aStoppedApplicationLeavesNoLimiterBehind(@TempDir java.nio.file.Path directory)
      throws Exception {
    java.nio.file.Path rules = Files.writeString(directory.resolve("rules"), "limit = 1/hour");
    Set<Thread> before = limiterThreads();
    server =
        runtime.start(
            new App(Reports.class, new RateLimitFeature()).property("limiter.rules-file", rules));
    assertAdmits(1, "/reports");
    Set<Thread> started = limiterThreads();
    started.removeAll(before);
    assertThat(started).isNotEmpty();

    stop();
    assertThat(
            ManagementFactory.getPlatformMBeanServer()
                .queryNames(new ObjectName("dev.limiter:name=jaxrs*,*"), null))
        .isEmpty();
    AdapterContract.await(
        "the rules file is no longer polled",
        () -> {
          System.gc();
          return started.stream().noneMatch(Thread::isAlive);
        });
  }

  private static Set<Thread> limiterThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("limiter-timer"))
        .collect(Collectors.toCollection(HashSet::new));
  }
}
