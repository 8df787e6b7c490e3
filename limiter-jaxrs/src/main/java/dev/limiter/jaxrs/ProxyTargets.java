package dev.limiter.jaxrs;

import java.lang.invoke.MethodHandle;
import java.util.Optional;
import java.util.stream.Stream;

/** Sees through JDK proxies that tell their target's class, as Spring's do. */
final class ProxyTargets {
  private static final ClassValue<Optional<MethodHandle>> GETTERS =
      new ClassValue<>() {
        @Override
        protected Optional<MethodHandle> computeValue(Class<?> proxyClass) {
          return Stream.of(proxyClass.getInterfaces())
              .flatMap(type -> Stream.of(type.getMethods()))
              .filter(
                  method ->
                      method.getName().equals("getTargetClass") && method.getParameterCount() == 0)
              .findFirst()
              .map(getter -> OptionalClasses.method(getter.getDeclaringClass(), getter.getName()));
        }
      };

  private ProxyTargets() {}

  static Class<?> classBehind(Object proxy) {
    Object target =
        GETTERS
            .get(proxy.getClass())
            .map(getter -> OptionalClasses.call(getter.bindTo(proxy)))
            .orElse(null);
    return target instanceof Class<?> type ? type : proxy.getClass();
  }
}
