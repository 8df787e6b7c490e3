package dev.limiter.jaxrs;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One method of a resource class, with the annotations of all of its declarations. */
final class Operation {
  /** Its name and parameter types, which tell it from its overloads. */
  final String signature;

  final List<RateLimited> limits;
  final @Nullable String httpMethod;
  final @Nullable String template;

  /** Null unless this is a sub-resource locator. */
  final @Nullable Class<?> located;

  Operation(String signature, List<Method> nearestFirst, Supertypes supertypes) {
    this.signature = signature;
    this.limits = Annotations.limits(nearestFirst);
    boolean callable =
        nearestFirst.stream()
            .map(Method::getModifiers)
            .anyMatch(modifiers -> Modifier.isPublic(modifiers) && !Modifier.isStatic(modifiers));
    this.httpMethod = callable ? Annotations.httpMethod(nearestFirst) : null;
    this.template = callable ? Annotations.template(nearestFirst) : null;
    this.located =
        httpMethod != null || template == null
            ? null
            : nearestFirst.stream()
                .<Class<?>>map(method -> located(method.getGenericReturnType(), supertypes))
                .reduce(Object.class, (a, b) -> a.isAssignableFrom(b) ? b : a);
  }

  /** A locator returns the sub-resource, its class, or on Jersey a model of it. */
  private static Class<?> located(Type returned, Supertypes supertypes) {
    Class<?> type = supertypes.erase(returned);
    if (type == Class.class && returned instanceof ParameterizedType generic) {
      return supertypes.erase(generic.getActualTypeArguments()[0]);
    }
    return type == Class.class || type.getName().startsWith("org.glassfish.jersey.")
        ? Object.class
        : type;
  }

  boolean isRouted() {
    return httpMethod != null || template != null;
  }

  boolean mayLocate(Class<?> subResource) {
    return located != null && located.isAssignableFrom(subResource);
  }
}
