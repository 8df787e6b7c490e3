package dev.limiter.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.jaxrs.RateLimitFeature;
import dev.limiter.jaxrs.RateLimited;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What cannot be enforced stops the application, and says why. */
public abstract class StartUpSuite extends FeatureSuite {
  protected StartUpSuite(JaxrsRuntime runtime) {
    super(runtime);
  }

  @Path("a")
  public static class BadLimit {
    @GET
    @RateLimited("5/fortnight")
    public void get(@QueryParam("q") String query) {}
  }

  @Path("a")
  public static class UnknownRule {
    @GET
    @RateLimited(rule = "apo")
    public void get() {}
  }

  @Path("a")
  public static class Empty {
    @GET
    @RateLimited
    public void get() {}
  }

  @Path("a")
  public static class RuleWithKey {
    @GET
    @RateLimited(rule = "api", key = "global")
    public void get() {}
  }

  @Path("a")
  @RateLimited(value = "5/min", cost = 6)
  public static class TooCostly {
    @GET
    public void get() {}
  }

  @Path("{tenant}")
  public static class UnknownVariable {
    @GET
    @RateLimited(value = "5/min", key = "path:tenent")
    public void get() {}
  }

  @Path("a")
  public static class OnAHelper {
    @GET
    public void get() {}

    @RateLimited("5/min")
    void helper() {}
  }

  @Path("a")
  public static class OnlyALocator {
    @Path("b")
    public AnnotationSuite.BadSubResource locate() {
      return new AnnotationSuite.BadSubResource();
    }
  }

  @Path("a")
  public static class TwinLocators {
    @Path("b")
    @RateLimited("5/min")
    public AnnotationSuite.Folder limited() {
      return new AnnotationSuite.Folder();
    }

    @Path("c")
    public Object other() {
      return new AnnotationSuite.Folder();
    }
  }

  @RateLimited("5/min")
  public static class AnnotatedApp extends App {
    AnnotatedApp(Object... components) {
      super(components);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "BadLimit, .get(java.lang.String), fortnight",
    "UnknownRule, .get(), \"api\"",
    "Empty, .get(), either a limit",
    "RuleWithKey, .get(), its own key",
    "TooCostly, :, cost of 6",
    "UnknownVariable, .get(), no {tenent}",
    "OnAHelper, .helper(), not a public resource method",
    "TwinLocators, .limited(), other()"
  })
  protected void namesTheMethodAndTheCause(String resource, String method, String cause)
      throws Exception {
    Class<?> type = Class.forName(StartUpSuite.class.getName() + "$" + resource);
    assertStartUpFails(new App(type, feature("rule.api.limit", "9/min")), resource + method, cause);
  }

  @Test
  protected void followsLocatorsByTheirReturnTypes() {
    assertStartUpFails(new App(OnlyALocator.class, feature()), "BadSubResource.show()", "often");
  }

  @Test
  protected void refusesAnAnnotationOnTheApplication() {
    assertStartUpFails(
        new AnnotatedApp(ScriptedResource.class, feature()), "AnnotatedApp", "limiter.limit");
  }

  @ParameterizedTest
  @CsvSource({
    "limiter.store, redis://127.0.0.1:1, new RateLimitFeature(limiter)",
    "limiter.limt, 5/min, \"limit\"",
    "limiter.priority, first, limiter.priority"
  })
  protected void refusesABadProperty(String name, String value, String cause) {
    assertStartUpFails(
        new App(ScriptedResource.class, RateLimitFeature.class).property(name, value), cause);
  }

  @Test
  protected void refusesPropertiesThatItWouldIgnore() {
    assertStartUpFails(
        new App(ScriptedResource.class, feature()).property("limiter.limit", "5/min"),
        "[limiter.limit] would be ignored");
  }

  @Test
  protected void anUnknownRuleWithoutSettingsIsNeverServed() throws Exception {
    App app = new App(UnknownRule.class, RateLimitFeature.class);
    if (runtime.showsServletContextAtStartUp()) {
      assertStartUpFails(app, "UnknownRule.get()", "apo");
    } else {
      server = runtime.start(app);
      assertThat(server.get("/a").status()).isEqualTo(503);
    }
  }
}
