package dev.limiter.jaxrs;

import static dev.limiter.jaxrs.OptionalClasses.call;
import static dev.limiter.jaxrs.OptionalClasses.method;
import static dev.limiter.jaxrs.OptionalClasses.then;

import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.FeatureContext;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Jersey, whose injection manager holds the request of whichever server it runs on. */
final class JerseyHost extends Host {
  private final FeatureContext context;
  private final OptionalClasses classes;
  private final MethodHandle getInstance;
  private final MethodHandle isRegistrable;
  private final @Nullable Object servletContext;
  private @Nullable MethodHandle address;
  private @Nullable MethodHandle workerPool;
  private @Nullable JerseyOnJetty onJetty;
  private volatile int serverThreads;

  JerseyHost(FeatureContext context) {
    this.context = context;
    classes = new OptionalClasses(context.getClass());
    Class<?> provider = classes.require("org.glassfish.jersey.InjectionManagerProvider");
    MethodHandle getManager = method(provider, "getInjectionManager", FeatureContext.class);
    Class<?> managerType = getManager.type().returnType();
    Object manager = call(getManager.bindTo(context));
    getInstance = method(managerType, "getInstance", Class.class).bindTo(manager);
    isRegistrable = method(managerType, "isRegistrable", Class.class).bindTo(manager);

    Class<?> servlet = classes.find(SERVLET_CONTEXT);
    servletContext = servlet == null ? null : call(getInstance.bindTo(servlet));
    Class<?> grizzly = bound("org.glassfish.grizzly.http.server.Request");
    Class<?> jetty = bound("org.eclipse.jetty.server.Request");
    if (grizzly != null) {
      MethodHandle request = getInstance.bindTo(grizzly);
      address = then(request, grizzly, "getRemoteAddr");
      workerPool =
          then(
              request,
              grizzly,
              "getContext",
              "getConnection",
              "getTransport",
              "getWorkerThreadPoolConfig");
    } else if (jetty != null) {
      address =
          MethodHandles.filterReturnValue(
              then(getInstance.bindTo(jetty), jetty), method(jetty, "getRemoteAddr", jetty));
      onJetty =
          new JerseyOnJetty(
              getInstance, jetty, classes.require("org.eclipse.jetty.server.Response"));
    }
  }

  /** Returns a server's request class if Jersey runs on that server, not just beside it. */
  private @Nullable Class<?> bound(String requestClass) {
    Class<?> type = servletContext != null ? null : classes.find(requestClass);
    try {
      return type == null || call(getInstance.bindTo(type)) == null ? null : type;
    } catch (RuntimeException outsideOfARequest) {
      return type;
    }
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
    return servletContext != null || address != null;
  }

  @Override
  @Nullable String peerAddress() {
    return address == null ? null : (String) call(address);
  }

  @Override
  @Nullable Object serverAttribute(String name) {
    return onJetty == null ? null : onJetty.attribute(name);
  }

  @Override
  void removeServerHeader(String name) {
    if (onJetty != null) {
      onJetty.removeHeader(name);
    }
  }

  /** Grizzly has two threads a core by default, which is far below the default cap on waiters. */
  @Override
  int serverThreads() {
    if (serverThreads == 0) {
      Object pool = workerPool == null ? null : call(workerPool);
      Object size =
          pool == null ? null : call(method(pool.getClass(), "getMaxPoolSize").bindTo(pool));
      serverThreads = size instanceof Integer threads && threads > 0 ? threads : Integer.MAX_VALUE;
    }
    return serverThreads;
  }

  @Override
  boolean reportsShutdown() {
    return true;
  }

  /** Jersey calls {@code @PreDestroy} only on features that it has created itself. */
  @Override
  void onShutdown(Runnable task) {
    Class<?> listener =
        classes.require("org.glassfish.jersey.server.spi.ContainerLifecycleListener");
    registerCallback(listener, "onShutdown", task);
  }

  /** Jersey configures discovered features first, and the HK2 binders that they register last. */
  @Override
  void afterOtherFeatures(Runnable task) {
    Class<?> binder = classes.find("org.glassfish.hk2.utilities.Binder");
    if (binder != null && Objects.equals(call(isRegistrable.bindTo(binder)), true)) {
      registerCallback(binder, "bind", task);
    } else {
      task.run();
    }
  }

  /** Registers a component that runs a task at each call of one method, and does no more. */
  private void registerCallback(Class<?> contract, String methodName, Runnable task) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().equals(methodName)) {
            task.run();
          }
          return switch (method.getName()) {
            case "equals" -> proxy == arguments[0];
            case "hashCode" -> System.identityHashCode(proxy);
            case "toString" -> "RateLimitFeature's " + contract.getSimpleName();
            default -> null;
          };
        };
    // Runnable only sets this proxy class apart: Jersey takes one component of a class.
    Class<?>[] interfaces = {contract, Runnable.class};
    context.register(Proxy.newProxyInstance(contract.getClassLoader(), interfaces, handler));
  }

  /** The configuration also has the classes that Jersey found by scanning. */
  @Override
  Collection<Class<?>> registeredClasses(
      Configuration configuration, @Nullable Application application) {
    Class<?> wrapper = classes.require("org.glassfish.jersey.server.ResourceConfig");
    Application own =
        wrapper.isInstance(application)
            ? (Application) call(method(wrapper, "getApplication").bindTo(application))
            : application;
    return classesOf(own, configuration.getClasses(), configuration.getInstances());
  }
}
