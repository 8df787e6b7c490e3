package dev.limiter.jaxrs;

import dev.limiter.http.HttpLimiter;
import dev.limiter.internal.http.Endpoint;
import dev.limiter.internal.http.Engine;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.FeatureContext;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.ref.Cleaner;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** The feature in one application: which limiter it uses, and what it checks at start-up. */
final class Deployment implements DynamicFeature {
  static final Logger LOG = System.getLogger("dev.limiter");

  final Host host;
  private final LimiterProperties properties;
  private final StartUpCheck check;

  /** Null unless the feature built the limiter. */
  private final Cleaner.@Nullable Cleanable ownLimiter;

  private Endpoints endpoints;
  private volatile boolean settled;
  private volatile boolean started;

  Deployment(Host host, @Nullable HttpLimiter given, LimiterProperties properties) {
    this.host = host;
    this.properties = properties;
    if (given != null && !properties.names().isEmpty()) {
      throw new IllegalArgumentException(
          "RateLimitFeature was given an HttpLimiter, so "
              + properties.names()
              + " would be ignored");
    }
    HttpLimiter limiter = given != null ? given : shared(host.publishedLimiter());
    boolean rulesKnown = true;
    if (limiter != null) {
      ownLimiter = null;
      settled = true;
    } else {
      limiter = properties.build(host.reportsShutdown());
      // Where nothing reports the shutdown, the limiter closes once the application is garbage.
      ownLimiter = Cleaner.create().register(this, limiter::close);
      host.onShutdown(ownLimiter::clean);
      rulesKnown = !properties.names().isEmpty() || !host.mayHideFilter();
    }
    endpoints = new Endpoints(Engine.of(limiter), host.offersAddress(), rulesKnown);
    check = new StartUpCheck(endpoints);
  }

  private @Nullable HttpLimiter shared(@Nullable HttpLimiter published) {
    if (published != null && !properties.names().isEmpty()) {
      LOG.log(
          Level.WARNING,
          "RateLimitFeature shares the limiter of RateLimitFilter, so "
              + properties.names()
              + " are ignored. Make them init-params of the filter.");
    }
    return published;
  }

  void checkRegistered(Collection<Class<?>> classes) {
    orFailStartUp(
        () -> {
          endpoints.requireAddress(Endpoint.NONE, "A rule in the settings");
          classes.forEach(check::registered);
        });
  }

  /** Later calls are for sub-resources, which {@link Endpoints} checks at their first request. */
  @Override
  public void configure(ResourceInfo resource, FeatureContext context) {
    if (!started && resource.getResourceClass() != null) {
      orFailStartUp(() -> check.resource(resource.getResourceClass()));
    }
  }

  private synchronized void orFailStartUp(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      closeOwnLimiter();
      throw e;
    }
  }

  void endStartUp() {
    if (!started) {
      started = true;
    }
  }

  Endpoints endpoints(JaxrsRequestView request) {
    if (!settled) {
      settle(request.publishedLimiter());
    }
    return endpoints;
  }

  /** Makes the last choice of limiter. Some runtimes show the filter's only during a request. */
  private synchronized void settle(@Nullable HttpLimiter published) {
    if (!settled) {
      if (published != null) {
        closeOwnLimiter();
      }
      HttpLimiter shared = shared(published);
      Engine engine = shared != null ? Engine.of(shared) : endpoints.engine;
      endpoints = new Endpoints(engine, host.offersAddress(), true);
      settled = true;
    }
  }

  private void closeOwnLimiter() {
    if (ownLimiter != null) {
      ownLimiter.clean();
    }
  }
}
