package dev.limiter.it;

import dev.limiter.contract.AdapterContract;
import dev.limiter.contract.RunningServer;
import dev.limiter.http.HttpLimiter;
import dev.limiter.jaxrs.RateLimitFeature;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The adapter contract, for the feature. */
public abstract class FeatureContract extends AdapterContract {
  private final JaxrsRuntime runtime;

  protected FeatureContract(JaxrsRuntime runtime) {
    this.runtime = runtime;
  }

  @Override
  protected RunningServer start(HttpLimiter limiter) throws Exception {
    List<Object> components = new ArrayList<>(runtime.defaultMappers());
    Collections.addAll(components, ScriptedResource.class, new RateLimitFeature(limiter));
    return runtime.start(new App(components.toArray()));
  }
}
