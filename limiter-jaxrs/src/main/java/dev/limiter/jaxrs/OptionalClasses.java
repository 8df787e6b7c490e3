package dev.limiter.jaxrs;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** Links at start-up to the classes of a runtime that this library is not compiled against. */
final class OptionalClasses {
  private final ClassLoader loader;

  OptionalClasses(Class<?> neighbour) {
    this.loader = neighbour.getClassLoader();
  }

  @Nullable Class<?> find(String name) {
    try {
      return Class.forName(name, false, loader);
    } catch (ClassNotFoundException | LinkageError absent) {
      return null;
    }
  }

  Class<?> require(String name) {
    return requireNonNull(find(name), name);
  }

  static MethodHandle method(Class<?> owner, String name, Class<?>... parameters) {
    try {
      return MethodHandles.publicLookup().unreflect(owner.getMethod(name, parameters));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This version of " + owner.getName() + " is unsupported", e);
    }
  }

  /** Returns a handle that calls each getter on the result of the one before. */
  static MethodHandle then(MethodHandle source, Class<?> type, String... getters) {
    MethodHandle chain = source.asType(MethodType.methodType(type));
    for (String getter : getters) {
      chain = MethodHandles.filterReturnValue(chain, method(chain.type().returnType(), getter));
    }
    return chain;
  }

  /** Calls a handle that takes no arguments. */
  static @Nullable Object call(MethodHandle handle) {
    try {
      return handle.invoke();
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static @Nullable Object call(MethodHandle handle, String argument) {
    try {
      return handle.invoke(argument);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  private static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return failure instanceof RuntimeException e ? e : new IllegalStateException(failure);
  }
}
