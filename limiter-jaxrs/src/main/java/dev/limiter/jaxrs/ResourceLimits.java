package dev.limiter.jaxrs;

import dev.limiter.internal.Fingerprint;
import dev.limiter.internal.http.Endpoint;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The annotations of one resource class, declared to a limiter. */
final class ResourceLimits {
  private static final int MAX_WORDS_CHARS = 60;

  final ResourceClass resource;
  private final Endpoints endpoints;
  private final Endpoint ofClass;
  private final Map<Operation, Endpoint> ofOperations = new HashMap<>();
  private final Map<Method, Endpoint> byMethod = new ConcurrentHashMap<>();
  private final Map<Class<?>, Endpoint> bySubResource = new ConcurrentHashMap<>();

  /** Throws an IllegalArgumentException that names the annotation, if one cannot be enforced. */
  ResourceLimits(Class<?> type, Endpoints endpoints) {
    this.resource = new ResourceClass(type);
    this.endpoints = endpoints;
    this.ofClass = declare(resource.limits, resource.name, null);
    for (Operation operation : resource.operations) {
      if (!operation.limits.isEmpty()) {
        Endpoint own = declare(operation.limits, resource.describe(operation), operation);
        ofOperations.put(operation, ofClass.and(own));
      }
    }
  }

  private Endpoint declare(List<RateLimited> limits, String site, @Nullable Operation operation) {
    Endpoint endpoint = Endpoint.NONE;
    Map<String, Integer> seenByKey = new HashMap<>();
    try {
      if (operation != null) {
        resource.requireEnforceable(operation);
      }
      for (RateLimited limit : limits) {
        if (limit.value().isEmpty() == limit.rule().isEmpty()) {
          throw new IllegalArgumentException("give either a limit, such as \"100/min\", or a rule");
        }
        if (limit.rule().isEmpty()) {
          String key = limit.key().isEmpty() ? "ip" : limit.key();
          String name =
              name(operation, site + " " + key + " " + seenByKey.merge(key, 1, Integer::sum));
          endpoint = endpoint.and(endpoints.engine.declare(name, limit.value(), key, limit.cost()));
        } else if (limit.key().isEmpty()) {
          endpoint = endpoint.and(endpoints.spend(limit.rule(), limit.cost()));
        } else {
          throw new IllegalArgumentException("a rule has its own key, so set the key there");
        }
      }
      if (!limits.isEmpty()) {
        endpoints.requireAddress(endpoint, "it");
      }
      return endpoint;
    } catch (IllegalArgumentException e) {
      throw invalid(site, String.valueOf(e.getMessage()));
    }
  }

  static IllegalArgumentException invalid(String site, String cause) {
    return new IllegalArgumentException("@RateLimited on " + site + ": " + cause);
  }

  /**
   * Returns a name such as {@code get-orders-id-3fa9c1d2}. The words are for people, and the digest
   * tells quotas apart without showing Java names. It leaves out the limit, so that changing the
   * number keeps what was used.
   */
  private String name(@Nullable Operation operation, String identity) {
    String path =
        operation == null
            ? resource.template
            : Stream.of(operation.httpMethod, resource.template, operation.template)
                .filter(Objects::nonNull)
                .collect(Collectors.joining("/"));
    String words = Templates.words(path).map(word -> word + "-").collect(Collectors.joining());
    return (words.isEmpty()
            ? "resource-"
            : words.substring(0, Math.min(words.length(), MAX_WORDS_CHARS)))
        + Fingerprint.of(identity).label().substring(0, 8);
  }

  /** Returns the limits of the class together with those of one of its methods. */
  Endpoint of(@Nullable Operation operation) {
    return ofOperations.getOrDefault(operation, ofClass);
  }

  Endpoint ofMethod(Method method) {
    Endpoint known = byMethod.get(method);
    return known != null
        ? known
        : byMethod.computeIfAbsent(method, unused -> of(resource.operation(method)));
  }

  /** Returns the limits on the way from this class to a sub-resource. */
  Endpoint ofLocator(Class<?> subResource) {
    return bySubResource.computeIfAbsent(
        subResource,
        unused ->
            ofOperations.entrySet().stream()
                .filter(annotated -> annotated.getKey().mayLocate(subResource))
                .map(Map.Entry::getValue)
                .reduce(Endpoint::and)
                .orElse(ofClass));
  }
}
