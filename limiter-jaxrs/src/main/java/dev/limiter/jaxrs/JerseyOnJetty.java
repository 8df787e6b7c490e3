package dev.limiter.jaxrs;

import static dev.limiter.jaxrs.OptionalClasses.call;
import static dev.limiter.jaxrs.OptionalClasses.method;
import static dev.limiter.jaxrs.OptionalClasses.then;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Jetty's own request and response, on which a RateLimitHandler may have been at work. */
final class JerseyOnJetty {
  private final MethodHandle attribute;
  private final MethodHandle removeHeader;

  /** {@code getInstance} asks Jersey for the current request's object of a class. */
  JerseyOnJetty(MethodHandle getInstance, Class<?> request, Class<?> response) {
    MethodHandle headers = then(getInstance.bindTo(response), response, "getHeaders");
    attribute = onResult(then(getInstance.bindTo(request), request), "getAttribute");
    removeHeader = onResult(headers, "remove");
  }

  private static MethodHandle onResult(MethodHandle source, String name) {
    MethodHandle method = method(source.type().returnType(), name, String.class);
    return MethodHandles.collectArguments(
        method.asType(method.type().changeParameterType(0, source.type().returnType())), 0, source);
  }

  @Nullable Object attribute(String name) {
    return call(attribute, name);
  }

  void removeHeader(String name) {
    call(removeHeader, name);
  }
}
