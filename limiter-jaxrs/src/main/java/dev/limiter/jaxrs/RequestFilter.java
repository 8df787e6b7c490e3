package dev.limiter.jaxrs;

import dev.limiter.internal.http.Endpoint;
import dev.limiter.internal.http.Verdict;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;

/** Charges a request that has matched a resource method. */
class RequestFilter implements ContainerRequestFilter {
  static final String VERDICT = "dev.limiter.jaxrs.verdict";

  final Deployment deployment;

  @SuppressWarnings("NullAway.Init") // The runtime injects it.
  @Context
  ResourceInfo resource;

  RequestFilter(Deployment deployment) {
    this.deployment = deployment;
  }

  JaxrsRequestView view(ContainerRequestContext context) {
    return new JaxrsRequestView(context, deployment.host);
  }

  @Override
  public final void filter(ContainerRequestContext context) {
    JaxrsRequestView view = view(context);
    Endpoints endpoints = deployment.endpoints(view);
    Endpoint endpoint = endpoints.find(resource, context.getUriInfo().getMatchedResources());
    if (endpoint == null) {
      context.abortWith(Response.status(Response.Status.SERVICE_UNAVAILABLE).build());
      return;
    }
    Verdict verdict = endpoints.engine.check(view, endpoint);
    context.setProperty(VERDICT, verdict);
    if (verdict.allowed()) {
      view.restoreBody();
    } else {
      Response.ResponseBuilder refusal = Response.status(verdict.status()).entity(verdict.body());
      verdict.writeHeaders(refusal::header);
      context.abortWith(refusal.build());
    }
  }
}
