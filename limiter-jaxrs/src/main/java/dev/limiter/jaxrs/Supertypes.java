package dev.limiter.jaxrs;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A class, all that it extends and implements, and what their type variables stand for in it. */
final class Supertypes {
  /** The class, then its superclasses, then the interfaces: the order in which JAX-RS looks. */
  final List<Class<?>> nearestFirst = new ArrayList<>();

  private final Map<Type, Type> arguments = new HashMap<>();

  Supertypes(Class<?> type) {
    for (Type next = type; next != null; next = erase(next).getGenericSuperclass()) {
      add(next);
    }
    for (int i = 0; i < nearestFirst.size(); i++) {
      Stream.of(nearestFirst.get(i).getGenericInterfaces()).forEach(this::add);
    }
  }

  /** Runtimes list a resource by its instance or by its class. */
  static Class<?> classOf(Object resource) {
    if (resource instanceof Class<?> type) {
      return type;
    }
    return resource instanceof Proxy ? ProxyTargets.classBehind(resource) : resource.getClass();
  }

  private void add(Type type) {
    Class<?> raw = erase(type);
    if (type instanceof ParameterizedType generic) {
      Type[] actual = generic.getActualTypeArguments();
      for (int i = 0; i < actual.length; i++) {
        arguments.putIfAbsent(raw.getTypeParameters()[i], erase(actual[i]));
      }
    }
    if (!raw.getName().startsWith("java.") && !nearestFirst.contains(raw)) {
      nearestFirst.add(raw);
    }
  }

  /** Returns the class that a type, written in any of the supertypes, has here. */
  Class<?> erase(Type type) {
    if (type instanceof ParameterizedType generic) {
      return erase(generic.getRawType());
    }
    if (type instanceof GenericArrayType array) {
      return erase(array.getGenericComponentType()).arrayType();
    }
    if (type instanceof TypeVariable<?> variable) {
      return erase(arguments.getOrDefault(variable, variable.getBounds()[0]));
    }
    return type instanceof WildcardType wildcard
        ? erase(wildcard.getUpperBounds()[0])
        : (Class<?>) type;
  }
}
