package dev.limiter.benchmarks;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;
import java.util.Map;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.dynamic.loading.ClassLoadingStrategy;

/** Implements wide interfaces in part. */
final class Stubs {
  private Stubs() {}

  /** For set-up, where speed does not matter: each method returns its entry, or null. */
  static <T> T answering(Class<T> type, Map<String, Object> answers) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> answers.get(method.getName())));
  }

  /** For timed calls: an instance of an abstract class, whose missing methods are never called. */
  static <T> T complete(Class<T> partial) {
    try {
      return new ByteBuddy()
          .subclass(partial)
          .make()
          .load(
              partial.getClassLoader(), ClassLoadingStrategy.UsingLookup.of(MethodHandles.lookup()))
          .getLoaded()
          .getDeclaredConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
