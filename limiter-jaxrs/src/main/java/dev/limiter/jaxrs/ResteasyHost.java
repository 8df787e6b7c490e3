package dev.limiter.jaxrs;

import static dev.limiter.jaxrs.OptionalClasses.call;
import static dev.limiter.jaxrs.OptionalClasses.method;
import static dev.limiter.jaxrs.OptionalClasses.then;

import jakarta.ws.rs.core.FeatureContext;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** RESTEasy, which has a request of its own on every server. */
final class ResteasyHost extends Host {
  private final @Nullable Object servletContext;
  private final MethodHandle address;

  ResteasyHost(FeatureContext context) {
    OptionalClasses classes = new OptionalClasses(context.getClass());
    Class<?> contexts = classes.require("org.jboss.resteasy.core.ResteasyContext");
    MethodHandle contextData = method(contexts, "getContextData", Class.class);
    Class<?> servlet = classes.find(SERVLET_CONTEXT);
    Class<?> request = classes.require("org.jboss.resteasy.spi.HttpRequest");
    servletContext = servlet == null ? null : call(contextData.bindTo(servlet));
    address = then(contextData.bindTo(request), request, "getRemoteAddress");
  }

  @Override
  @Nullable Object servletContext() {
    return servletContext;
  }

  @Override
  boolean mayBeServlet() {
    return servletContext != null;
  }

  @Override
  boolean offersAddress() {
    return true;
  }

  @Override
  @Nullable String peerAddress() {
    return (String) call(address);
  }
}
