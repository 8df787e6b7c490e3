package dev.limiter.jaxrs;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.PreMatching;

/** Marks the end of start-up before matching, which is when runtimes meet sub-resources. */
@PreMatching
final class FirstRequestFilter implements ContainerRequestFilter {
  private final Deployment deployment;

  FirstRequestFilter(Deployment deployment) {
    this.deployment = deployment;
  }

  @Override
  public void filter(ContainerRequestContext context) {
    deployment.endStartUp();
  }
}
