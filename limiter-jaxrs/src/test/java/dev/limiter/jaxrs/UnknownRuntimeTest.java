package dev.limiter.jaxrs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.http.HttpLimiter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.RuntimeType;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.MultivaluedHashMap;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.UriInfo;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * The feature needs only the standard API of a runtime on servlets. Real ones have their own tests.
 */
class UnknownRuntimeTest {
  @Path("orders/{id: \\d{1,3}}")
  public static class Orders {
    @GET
    @RateLimited("5/min")
    public void get() {}
  }

  private static <T> T stub(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static <T> T answering(Class<T> type, Map<String, Object> answers) {
    return stub(type, (proxy, method, arguments) -> answers.get(method.getName()));
  }

  private static List<Object> configure(Feature feature, RuntimeType type) {
    Configuration configuration =
        answering(Configuration.class, Map.of("getRuntimeType", type, "getProperties", Map.of()));
    List<Object> registered = new ArrayList<>();
    feature.configure(
        stub(
            FeatureContext.class,
            (proxy, method, arguments) -> {
              if (method.getName().equals("register")) {
                registered.add(arguments[0]);
                return proxy;
              }
              return configuration;
            }));
    return registered;
  }

  private static void inject(Object provider, Map<Class<?>, Object> values) throws Exception {
    for (Class<?> type = provider.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.isAnnotationPresent(Context.class)) {
          field.set(provider, values.get(field.getType()));
        }
      }
    }
  }

  @Test
  void chargesARequestAndWritesItsHeaders() throws Exception {
    Map<Class<?>, Object> injected =
        Map.of(
            HttpServletRequest.class,
            answering(HttpServletRequest.class, Map.of("getRemoteAddr", "192.0.2.1")),
            ResourceInfo.class,
            answering(
                ResourceInfo.class,
                Map.of(
                    "getResourceClass",
                    Orders.class,
                    "getResourceMethod",
                    Orders.class.getMethod("get"))));
    UriInfo uri = answering(UriInfo.class, Map.of("getMatchedResources", List.of(new Orders())));
    Map<Object, Object> properties = new HashMap<>();
    ContainerRequestContext request =
        stub(
            ContainerRequestContext.class,
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "getUriInfo" -> uri;
                  case "getMethod" -> "GET";
                  case "getHeaders" -> new MultivaluedHashMap<>();
                  case "getProperty" -> properties.get(arguments[0]);
                  case "setProperty" -> properties.put(arguments[0], arguments[1]);
                  default -> throw new UnsupportedOperationException(method.getName());
                });
    MultivaluedMap<String, Object> headers = new MultivaluedHashMap<>();
    ContainerResponseContext response =
        answering(ContainerResponseContext.class, Map.of("getHeaders", headers, "getStatus", 200));

    try (HttpLimiter limiter = HttpLimiter.builder().build()) {
      for (Object provider : configure(new RateLimitFeature(limiter), RuntimeType.SERVER)) {
        inject(provider, injected);
        if (provider instanceof ContainerRequestFilter filter) {
          filter.filter(request);
        } else if (provider instanceof ContainerResponseFilter filter) {
          filter.filter(request, response);
        }
      }
    }
    assertThat(headers.getFirst("RateLimit")).asString().matches("\"get-orders-id-\\w{8}\";r=4;.*");
  }

  @Test
  void registersNothingOnAClient() {
    assertThat(configure(new RateLimitFeature(), RuntimeType.CLIENT)).isEmpty();
    assertThat(configure(new RateLimitFeature.Discovered(), RuntimeType.CLIENT)).isEmpty();
  }
}
