package dev.limiter.it;

import dev.limiter.contract.AdapterContract;
import dev.limiter.contract.RunningServer;
import dev.limiter.http.HttpLimiter;
import dev.limiter.jaxrs.RateLimitFeature;

/** The adapter contract, for the feature. */
public abstract class FeatureContract extends AdapterContract {
  private final JaxrsRuntime runtime;

  protected FeatureContract(JaxrsRuntime runtime) {
    this.runtime = runtime;
  }

  @Override
  protected RunningServer start(HttpLimiter limiter) throws Exception {
    return runtime.start(new App(ScriptedResource.class, new RateLimitFeature(limiter)));
  }
}
