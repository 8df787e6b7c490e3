package dev.limiter.jaxrs;

import dev.limiter.http.HttpLimiter;
import dev.limiter.internal.http.ServerThreads;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.FeatureContext;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Jakarta REST leaves to each runtime. This class serves one that is known only by the API.
 */
class Host {
  static final String SERVLET_CONTEXT = "jakarta.servlet.ServletContext";

  final ServerThreads servletThreads = new ServerThreads();

  static Host of(FeatureContext context) {
    String runtime = context.getClass().getName();
    if (runtime.startsWith("org.glassfish.jersey.")) {
      return new JerseyHost(context);
    }
    return runtime.startsWith("org.jboss.resteasy.") ? new ResteasyHost(context) : new Host();
  }

  /** Returns the {@code ServletContext}, if the runtime shows one at start-up. */
  @Nullable Object servletContext() {
    return null;
  }

  final @Nullable HttpLimiter publishedLimiter() {
    Object context = servletContext();
    return context == null ? null : ServletFilters.publishedIn(context);
  }

  boolean mayBeServlet() {
    return sees(SERVLET_CONTEXT);
  }

  /** Returns whether a filter may have published a limiter that cannot be seen at start-up. */
  final boolean mayHideFilter() {
    return mayBeServlet()
        && servletContext() == null
        && sees("dev.limiter.servlet.RateLimitFilter");
  }

  private static boolean sees(String className) {
    return new OptionalClasses(Host.class).find(className) != null;
  }

  boolean offersAddress() {
    return mayBeServlet();
  }

  /** Returns the current request's peer, where there is no servlet request to ask. */
  @Nullable String peerAddress() {
    return null;
  }

  /** Returns an attribute of the server's own request, where properties do not show it. */
  @Nullable Object serverAttribute(String name) {
    return null;
  }

  /** Removes a header that the server's response has, where the runtime would add to it. */
  void removeServerHeader(String name) {}

  /** Returns what {@link ServerRequest#serverThreads} does, during a request. */
  int serverThreads() {
    return Integer.MAX_VALUE;
  }

  boolean reportsShutdown() {
    return false;
  }

  void onShutdown(Runnable task) {}

  /** Runs a discovered feature's task once the application's own features are configured. */
  void afterOtherFeatures(Runnable task) {
    task.run();
  }

  /** Returns the registered classes. A DynamicFeature is not told of those with only locators. */
  Collection<Class<?>> registeredClasses(
      Configuration configuration, @Nullable Application application) {
    if (application == null) {
      return List.of();
    }
    @SuppressWarnings("deprecation") // Applications still use it.
    Set<Object> singletons = application.getSingletons();
    return classesOf(application, application.getClasses(), singletons);
  }

  static List<Class<?>> classesOf(
      @Nullable Application application,
      @Nullable Set<Class<?>> classes,
      @Nullable Set<Object> instances) {
    return Stream.concat(
            Stream.ofNullable(application),
            Stream.<Set<?>>of(classes, instances).filter(Objects::nonNull).flatMap(Set::stream))
        .<Class<?>>map(Supertypes::classOf)
        .toList();
  }
}
