package dev.limiter.jaxrs;

import dev.limiter.internal.http.Endpoint;
import dev.limiter.internal.http.Engine;
import jakarta.ws.rs.container.ResourceInfo;
import java.lang.System.Logger.Level;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds the limits that annotations put on a request. Each class is read once. */
final class Endpoints {
  final Engine engine;
  private final boolean hasAddress;
  private final boolean rulesKnown;

  /** Empty for a class that was first met in a request, and whose annotations are wrong. */
  private final Map<Class<?>, Optional<ResourceLimits>> byClass = new ConcurrentHashMap<>();

  Endpoints(Engine engine, boolean hasAddress, boolean rulesKnown) {
    this.engine = engine;
    this.hasAddress = hasAddress;
    this.rulesKnown = rulesKnown;
  }

  Endpoint spend(String rule, long cost) {
    return rulesKnown ? engine.spend(rule, cost) : Endpoint.NONE;
  }

  void requireAddress(Endpoint endpoint, String subject) {
    if (!hasAddress && engine.needsAddress(endpoint)) {
      throw new IllegalArgumentException(
          subject
              + " counts by the client's address, and this server gives none. Set a key that"
              + " every request carries, such as header:X-Api-Key");
    }
  }

  /**
   * Returns a request's limits, or null if they cannot be enforced.
   *
   * @param matched the resource that answers, and then those whose locators led to it
   */
  @Nullable Endpoint find(ResourceInfo info, List<Object> matched) {
    Class<?> type = info.getResourceClass();
    Method method = info.getResourceMethod();
    if (type == null || method == null) {
      return Endpoint.NONE;
    }
    // A runtime may report the interface that has the JAX-RS annotations, not the class behind it.
    Class<?> actual = matched.isEmpty() ? type : Supertypes.classOf(matched.get(0));
    ResourceLimits limits =
        limitsOf(type.isAssignableFrom(actual) || Proxy.isProxyClass(type) ? actual : type);
    if (limits == null) {
      return null;
    }
    Endpoint endpoint = limits.ofMethod(method);
    return matched.size() < 2 ? endpoint : withLocators(endpoint, matched);
  }

  private @Nullable Endpoint withLocators(Endpoint endpoint, List<Object> matched) {
    // A set, because a client chooses how often a recursive locator runs.
    Set<Endpoint> found = new LinkedHashSet<>();
    found.add(endpoint);
    Object child = null;
    for (Object parent : matched) {
      // Jersey lists a locator's Class result as well as the instance that it made of it.
      if (child != null && !(parent instanceof Class<?> type && type.isInstance(child))) {
        ResourceLimits limits = limitsOf(Supertypes.classOf(parent));
        if (limits == null) {
          return null;
        }
        found.add(limits.ofLocator(Supertypes.classOf(child)));
      }
      child = parent;
    }
    found.remove(Endpoint.NONE);
    return found.stream().reduce(Endpoint::and).orElse(Endpoint.NONE);
  }

  private @Nullable ResourceLimits limitsOf(Class<?> type) {
    Optional<ResourceLimits> known = byClass.get(type);
    return (known != null ? known : byClass.computeIfAbsent(type, this::read)).orElse(null);
  }

  private Optional<ResourceLimits> read(Class<?> type) {
    if (Proxy.isProxyClass(type)) {
      Deployment.LOG.log(
          Level.WARNING,
          "A resource is a JDK proxy of "
              + List.of(type.getInterfaces())
              + ", so only @RateLimited on those interfaces is enforced");
    }
    try {
      return Optional.of(new ResourceLimits(type, this));
    } catch (IllegalArgumentException e) {
      Deployment.LOG.log(Level.ERROR, e.getMessage() + ". Requests to this class get 503.");
      return Optional.empty();
    }
  }
}
