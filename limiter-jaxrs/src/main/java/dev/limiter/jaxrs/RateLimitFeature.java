package dev.limiter.jaxrs;

import static java.util.Objects.requireNonNull;

import dev.limiter.http.HttpLimiter;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.RuntimeType;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.FeatureContext;
import org.jspecify.annotations.Nullable;

/**
 * Enforces {@link RateLimited}, and the rules in a limiter's settings, in a Jakarta REST
 * application. Runtimes with service discovery register it by themselves. It does nothing on a
 * client.
 */
public final class RateLimitFeature implements Feature {
  /** After authentication, so that a key can be the user, and before authorization. */
  private static final int DEFAULT_PRIORITY = Priorities.AUTHENTICATION + 500;

  private final @Nullable HttpLimiter limiter;
  private int priority = DEFAULT_PRIORITY;

  @Context @Nullable Application application;

  /**
   * Creates a feature that shares the limiter of the application's {@code RateLimitFilter}, or else
   * builds one from the application's properties that start with {@code limiter.}.
   */
  public RateLimitFeature() {
    this.limiter = null;
  }

  /** Creates a feature that uses this limiter. The caller closes it. */
  public RateLimitFeature(HttpLimiter limiter) {
    this.limiter = requireNonNull(limiter, "limiter");
  }

  /**
   * Sets the place of the limits among the request filters, unless the property {@code
   * limiter.priority} does. The default is 1500, between authentication and authorization.
   */
  public RateLimitFeature priority(int priority) {
    if (priority < 1) {
      throw new IllegalArgumentException("The priority must be at least 1, not " + priority);
    }
    this.priority = priority;
    return this;
  }

  @Override
  public boolean configure(FeatureContext context) {
    Configuration configuration = context.getConfiguration();
    if (configuration.getRuntimeType() == RuntimeType.CLIENT) {
      return false;
    }
    Host host = Host.of(context);
    LimiterProperties properties = new LimiterProperties(configuration, application);
    int requestPriority = properties.priority(priority);
    Deployment deployment = new Deployment(host, limiter, properties);
    deployment.checkRegistered(host.registeredClasses(configuration, application));

    context.register(deployment);
    context.register(new FirstRequestFilter(deployment));
    // These serve all methods: CXF gives sub-resources no filters from a DynamicFeature.
    boolean servlet = host.mayBeServlet();
    context.register(
        servlet ? ServletFilters.forRequests(deployment) : new RequestFilter(deployment),
        requestPriority);
    context.register(
        servlet ? ServletFilters.forResponses(deployment) : new ResponseFilter(deployment),
        ResponseFilter.PRIORITY);
    return true;
  }

  /**
   * What service discovery finds; not for applications. A runtime takes only one feature of a
   * class, so finding {@link RateLimitFeature} itself could shut out the one that the application
   * registers.
   */
  public static final class Discovered implements Feature {
    @Context @Nullable Application application;

    /** Called by the runtime. */
    public Discovered() {}

    @Override
    public boolean configure(FeatureContext context) {
      if (context.getConfiguration().getRuntimeType() == RuntimeType.CLIENT) {
        return false;
      }
      Host.of(context)
          .afterOtherFeatures(
              () -> {
                if (!context.getConfiguration().isRegistered(RateLimitFeature.class)) {
                  RateLimitFeature feature = new RateLimitFeature();
                  feature.application = application;
                  feature.configure(context);
                }
              });
      return true;
    }
  }
}
