package dev.limiter.it;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.limiter.contract.Call;
import dev.limiter.contract.Reply;
import dev.limiter.jaxrs.RateLimited;
import dev.limiter.testing.LogCapture;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.implementation.SuperMethodCall;
import net.bytebuddy.matcher.ElementMatchers;
import org.junit.jupiter.api.Test;

/** Wherever {@link RateLimited} is put, it is enforced. */
public abstract class AnnotationSuite extends FeatureSuite {
  protected AnnotationSuite(JaxrsRuntime runtime) {
    super(runtime);
  }

  @Path("shop")
  public static class Shop {
    @GET
    @Path("items/{id: \\d{1,9}}")
    @RateLimited("2/min")
    public String item(@PathParam("id") int id) {
      return "item " + id;
    }

    @GET
    @Path("items")
    @RateLimited("1/min")
    public String item() {
      return "items";
    }

    @GET
    @Path("items")
    @Produces("text/csv")
    @RateLimited("1/min")
    public String item(@QueryParam("separator") String separator) {
      return "csv";
    }

    @GET
    @Path("free")
    public String free() {
      return "free";
    }

    @GET
    @Path("tenants/{tenant}")
    @RateLimited(value = "2/min", key = "path:tenant")
    @RateLimited("5/min")
    public String tenant() {
      return "tenant";
    }

    @GET
    @Path("costly")
    @RateLimited(value = "10/min", cost = 4)
    public String costly() {
      return "costly";
    }

    @POST
    @Path("login")
    @RateLimited(value = "1/min", key = "form:user")
    public String login(@FormParam("user") String user) {
      return user;
    }
  }

  @Test
  protected void aQuotaBelongsToTheMethodNotTheUrl() throws Exception {
    serve(Shop.class, feature());
    assertThat(server.get("/shop/items/1").send().body()).isEqualTo("item 1");
    assertAdmits(1, "/shop/items/2");
    assertThat(server.get("/shop/items/3").send().header("Retry-After")).isEqualTo("60");
    assertThat(server.get("/shop/free").statuses(3)).containsOnly(200);
    assertThat(server.get("/shop/free").send().header("RateLimit")).isNull();
    assertAdmits(2, "/shop/costly");
  }

  @Test
  protected void overloadsDoNotCollideAndARefusalIgnoresProduces() throws Exception {
    serve(Shop.class, feature());
    assertThat(server.get("/shop/items").header("Accept", "text/plain").statuses(2))
        .containsExactly(200, 429);
    Call csv = server.get("/shop/items").header("Accept", "text/csv");
    assertThat(csv.send().body()).isEqualTo("csv");
    assertThat(csv.send().header("Content-Type")).isEqualTo("application/problem+json");
  }

  @Test
  protected void headSpendsTheQuotaOfTheGetMethod() throws Exception {
    serve(Shop.class, feature());
    assertThat(server.call("HEAD", "/shop/items/1").statuses(3)).containsExactly(200, 200, 429);
    assertAdmits(0, "/shop/items/1");
  }

  @Test
  protected void chargesRepeatedLimitsAllOrNone() throws Exception {
    serve(Shop.class, feature());
    assertAdmits(2, "/shop/tenants/a");
    assertAdmits(0, "/shop/tenants/%61");
    assertAdmits(0, "/shop/tenants/a;v=1");
    assertAdmits(2, "/shop/tenants/b");
    assertAdmits(1, "/shop/tenants/c");
  }

  @Test
  protected void leavesFormParametersToTheMethod() throws Exception {
    serve(Shop.class, feature());
    assertThat(server.post("/shop/login", "user=Alice").send().body()).isEqualTo("Alice");
    assertThat(server.post("/shop/login", "user=alice").status()).isEqualTo(429);
    assertThat(server.post("/shop/login", "user=bob").send().body()).isEqualTo("bob");
  }

  /** The literal holds on every runtime and in every release, or upgrades would reset quotas. */
  @Test
  protected void aNameIsStableAndShowsNoJavaNameEvenThroughAProxy() throws Exception {
    Class<?> proxy =
        new ByteBuddy()
            .subclass(Shop.class)
            .method(ElementMatchers.isDeclaredBy(Shop.class))
            .intercept(SuperMethodCall.INSTANCE)
            .make()
            .load(Shop.class.getClassLoader())
            .getLoaded();
    for (Object shop : List.of(Shop.class, proxy.getConstructor().newInstance())) {
      serve(shop, feature());
      assertThat(server.get("/shop/items/1").send().header("RateLimit-Policy"))
          .isEqualTo("\"get-shop-items-id-4a2d8017\";q=2;w=60");
      assertAdmits(1, "/shop/items/1");
      stop();
    }
  }

  @Path("shared")
  @RateLimited("3/min")
  public static class Shared {
    @GET
    @Path("plain")
    public String plain() {
      return "plain";
    }

    @GET
    @Path("tight")
    @RateLimited("1/min")
    public String tight() {
      return "tight";
    }
  }

  @Test
  protected void aClassIsOneQuotaAndAMethodAddsItsOwn() throws Exception {
    serve(Shared.class, feature());
    assertAdmits(1, "/shared/tight");
    assertAdmits(2, "/shared/plain");
  }

  @Retention(RetentionPolicy.RUNTIME)
  @RateLimited("1/min")
  public @interface Expensive {}

  @Path("api")
  @RateLimited("6/min")
  public interface Api {
    @GET
    @Path("declared")
    @RateLimited("1/min")
    String declared();

    @GET
    @Path("implemented")
    String implemented();

    @GET
    @Path("default")
    @Expensive
    default String byDefault() {
      return "default";
    }

    @GET
    @Path("rest")
    String rest();
  }

  public static class ApiImpl implements Api {
    @Override
    public String declared() {
      return "declared";
    }

    @Override
    @RateLimited("2/min")
    public String implemented() {
      return "implemented";
    }

    @Override
    public String rest() {
      return "rest";
    }
  }

  @Test
  protected void findsAnnotationsOnInterfacesImplementationsAndOtherAnnotations() throws Exception {
    serve(new ApiImpl(), feature());
    assertAdmits(1, "/api/declared");
    assertAdmits(2, "/api/implemented");
    assertAdmits(1, "/api/default");
    assertAdmits(2, "/api/rest");
  }

  /** The method by which Spring's proxies tell what is behind them. */
  public interface TargetClassAware {
    Class<?> getTargetClass();
  }

  @Path("unmarked")
  public interface Unmarked {
    @GET
    String get();
  }

  public static class Target implements Unmarked {
    @Override
    @RateLimited("2/hour")
    public String get() {
      return "target";
    }
  }

  @Test
  protected void findsAnnotationsOnTheTargetOfAJdkProxy() throws Exception {
    assumeTrue(runtime.listsResourceInstances(), "there is no proxy to ask for its target");
    Object proxy =
        Proxy.newProxyInstance(
            Unmarked.class.getClassLoader(),
            new Class<?>[] {Unmarked.class, TargetClassAware.class},
            (self, method, arguments) ->
                switch (method.getName()) {
                  case "getTargetClass" -> Target.class;
                  case "equals" -> self == arguments[0];
                  default -> method.invoke(new Target(), arguments);
                });
    serve(proxy, feature());
    assertAdmits(2, "/unmarked");
  }

  @Test
  protected void findsAnnotationsBehindAJdkProxy() throws Exception {
    Object proxy =
        Proxy.newProxyInstance(
            Api.class.getClassLoader(),
            new Class<?>[] {Api.class},
            (self, method, arguments) ->
                switch (method.getName()) {
                  case "equals" -> self == arguments[0];
                  case "hashCode" -> 1;
                  default -> "proxied";
                });
    serve(proxy, feature());
    assertThat(server.get("/api/rest").send().header("RateLimit-Policy")).startsWith("\"api-");
    assertAdmits(1, "/api/declared");
    assertAdmits(4, "/api/rest");
  }

  public abstract static class Crud<T> {
    @GET
    @RateLimited("1/min")
    public String list() {
      return "list";
    }

    @RateLimited("2/min")
    public abstract String find(T id);
  }

  @Path("users")
  public static class Users extends Crud<String> {
    @GET
    @Path("{id}")
    @Override
    public String find(@PathParam("id") String id) {
      return id;
    }
  }

  @Path("orders")
  public static class Orders extends Crud<Integer> {
    @GET
    @Override
    public String list() {
      return "orders";
    }

    @GET
    @Path("{id}")
    @RateLimited("2/min")
    @Override
    public String find(@PathParam("id") Integer id) {
      return "order";
    }
  }

  @Test
  protected void eachSubclassInheritsLimitsThroughGenericOverrides() throws Exception {
    serve(Users.class, Orders.class, feature());
    assertAdmits(1, "/users");
    assertAdmits(1, "/orders");
    assertAdmits(2, "/users/a");
    assertAdmits(2, "/orders/1");
    assertThat(server.get("/orders/1").send().header("RateLimit-Policy")).doesNotContain(",");
  }

  @Path("accounts/{account}")
  @RateLimited("9/min")
  public static class Accounts {
    @Path("files")
    @RateLimited(value = "3/min", key = "path:account")
    public Folder files() {
      return new Folder();
    }

    @Path("profile")
    public Class<Profile> profile() {
      return Profile.class;
    }
  }

  public static class Folder {
    @GET
    public String list() {
      return "list";
    }

    @Path("in")
    @RateLimited("2/min")
    public Folder inner() {
      return new Folder();
    }
  }

  public static class Profile {
    @GET
    @RateLimited(value = "2/min", key = "path:account")
    public String show() {
      return "profile";
    }
  }

  @Test
  protected void enforcesTheLimitsOfSubResourcesTheirLocatorsAndTheirParents() throws Exception {
    serve(Accounts.class, feature());
    assertAdmits(2, "/accounts/a/profile");
    assertAdmits(2, "/accounts/a/files/in/in/in");
    assertAdmits(1, "/accounts/a/files");
    assertAdmits(3, "/accounts/b/files");
    assertAdmits(1, "/accounts/b/profile");
  }

  @Path("any")
  public static class Untyped {
    @Path("{account}/{kind}")
    public Object locate(@PathParam("kind") String kind) {
      return kind.equals("profile") ? new Profile() : new BadSubResource();
    }
  }

  public static class BadSubResource {
    @GET
    @RateLimited("often")
    public String show() {
      return "unlimited";
    }
  }

  @Test
  protected void aSubResourceKnownOnlyAtRunTimeIsLimitedOrElseClosed() throws Exception {
    serve(Untyped.class, feature());
    assertAdmits(2, "/any/a/profile");
    try (LogCapture log = new LogCapture()) {
      assertThat(server.get("/any/a/bad").statuses(2)).containsExactly(503, 503);
      assertThat(log.lines()).singleElement().asString().contains("BadSubResource.show()");
    }
    assertAdmits(2, "/any/b/profile");
  }

  @Path("later")
  public static class Later {
    private static final Executor SOON = CompletableFuture.delayedExecutor(10, MILLISECONDS);

    @GET
    @Path("suspended")
    @RateLimited("2/min")
    public void suspended(@Suspended AsyncResponse response) {
      SOON.execute(() -> response.resume("resumed"));
    }

    @GET
    @Path("stage")
    @RateLimited("2/min")
    public CompletionStage<String> stage() {
      return CompletableFuture.supplyAsync(() -> "staged", SOON);
    }

    @GET
    @Path("failed")
    @RateLimited("2/min")
    public void failed(@Suspended AsyncResponse response) {
      SOON.execute(() -> response.resume(new ArithmeticException()));
    }

    @GET
    @Path("thrown")
    @RateLimited("2/min")
    public String thrown() {
      throw new ArithmeticException();
    }
  }

  public static class Conflicts implements ExceptionMapper<ArithmeticException> {
    @Override
    public Response toResponse(ArithmeticException e) {
      return Response.status(409).entity("mapped").build();
    }
  }

  @Test
  protected void headersAppearOnAsynchronousAnswersAndMappedExceptions() throws Exception {
    serve(Later.class, Conflicts.class, feature());
    Map.of("suspended", "resumed", "stage", "staged", "failed", "mapped", "thrown", "mapped")
        .forEach(
            (path, body) -> {
              Call call = server.get("/later/" + path);
              Reply first = call.send();
              assertThat(first.body()).isEqualTo(body);
              assertThat(first.header("RateLimit")).as(path).contains(";r=1;");
              assertThat(call.statuses(2)).as(path).containsExactly(first.status(), 429);
            });
  }
}
