package dev.limiter.benchmarks;

import dev.limiter.http.HttpLimiter;
import dev.limiter.jaxrs.RateLimitFeature;
import dev.limiter.jaxrs.RateLimited;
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
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.MultivaluedHashMap;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The least of a JAX-RS runtime that the feature needs, on top of the stub servlet request. */
@SuppressWarnings("NullAway.Init")
final class StubJaxrs {
  /** A resource that only the settings limit. */
  @Path("plain")
  public static class Plain {
    @GET
    public void get() {}
  }

  /** A resource that limits itself. */
  @Path("annotated")
  public static class Annotated {
    @GET
    @RateLimited(FilterBenchmark.UNREACHED)
    public void get() {}
  }

  abstract static class Registry implements FeatureContext {
    final List<Object> providers = new ArrayList<>();

    @Override
    public Configuration getConfiguration() {
      return Stubs.answering(
          Configuration.class,
          Map.of("getRuntimeType", RuntimeType.SERVER, "getProperties", Map.of()));
    }

    @Override
    public FeatureContext register(Object provider) {
      providers.add(provider);
      return this;
    }

    @Override
    public FeatureContext register(Object provider, int priority) {
      return register(provider);
    }
  }

  abstract static class Matched implements UriInfo, ResourceInfo {
    List<Object> resources;
    Method method;

    @Override
    public List<Object> getMatchedResources() {
      return resources;
    }

    @Override
    public Class<?> getResourceClass() {
      return method.getDeclaringClass();
    }

    @Override
    public Method getResourceMethod() {
      return method;
    }
  }

  abstract static class Request implements ContainerRequestContext {
    private final MultivaluedMap<String, String> headers = new MultivaluedHashMap<>();
    StubExchange exchange;
    Matched matched;

    @Override
    public String getMethod() {
      return "GET";
    }

    @Override
    public UriInfo getUriInfo() {
      return matched;
    }

    @Override
    public MultivaluedMap<String, String> getHeaders() {
      return headers;
    }

    @Override
    public @Nullable Object getProperty(String name) {
      return exchange.attribute(name);
    }

    @Override
    public void setProperty(String name, Object value) {
      exchange.attribute(name, value);
    }
  }

  abstract static class Headers implements MultivaluedMap<String, Object> {
    StubExchange exchange;

    @Override
    public void putSingle(String name, Object value) {
      exchange.sink.consume(value);
    }
  }

  abstract static class Response implements ContainerResponseContext {
    Headers headers;

    @Override
    public int getStatus() {
      return 200;
    }

    @Override
    public MultivaluedMap<String, Object> getHeaders() {
      return headers;
    }
  }

  private final Request request = Stubs.complete(Request.class);
  private final Response response = Stubs.complete(Response.class);
  private final List<ContainerRequestFilter> requestFilters = new ArrayList<>();
  private ContainerResponseFilter responseFilter;

  StubJaxrs(HttpLimiter limiter, Object resource, StubExchange exchange)
      throws ReflectiveOperationException {
    request.exchange = exchange;
    request.matched = Stubs.complete(Matched.class);
    request.matched.resources = List.of(resource);
    request.matched.method = resource.getClass().getMethod("get");
    response.headers = Stubs.complete(Headers.class);
    response.headers.exchange = exchange;
    Registry registry = Stubs.complete(Registry.class);
    new RateLimitFeature(limiter).configure(registry);
    for (Object provider : registry.providers) {
      inject(
          provider,
          Map.of(ResourceInfo.class, request.matched, HttpServletRequest.class, exchange.request));
      if (provider instanceof ContainerRequestFilter filter) {
        requestFilters.add(filter);
      } else if (provider instanceof ContainerResponseFilter filter) {
        responseFilter = filter;
      }
    }
  }

  private static void inject(Object provider, Map<Class<?>, Object> values)
      throws IllegalAccessException {
    for (Class<?> type = provider.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.isAnnotationPresent(Context.class)) {
          field.setAccessible(true);
          field.set(provider, values.get(field.getType()));
        }
      }
    }
  }

  void run() throws IOException {
    request.exchange.recycle();
    for (int i = 0; i < requestFilters.size(); i++) {
      requestFilters.get(i).filter(request);
    }
    responseFilter.filter(request, response);
  }
}
