package dev.limiter.jaxrs;

import dev.limiter.internal.http.Endpoint;
import dev.limiter.internal.http.Verdict;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.core.MediaType;
import java.lang.annotation.Annotation;

/** Writes a request's verdict, and charges the requests that {@link RequestFilter} never saw. */
class ResponseFilter implements ContainerResponseFilter {
  /** It runs first, so that other filters, such as one for CORS, also work on its refusals. */
  static final int PRIORITY = 1_000_000_000;

  final Deployment deployment;

  ResponseFilter(Deployment deployment) {
    this.deployment = deployment;
  }

  JaxrsRequestView view(ContainerRequestContext context) {
    return new JaxrsRequestView(context, deployment.host);
  }

  @Override
  public final void filter(ContainerRequestContext context, ContainerResponseContext response) {
    Verdict verdict =
        context.getProperty(RequestFilter.VERDICT) instanceof Verdict earlier
            ? earlier
            : checkLate(context, response);
    verdict.writeHeaders(
        (name, value) -> {
          deployment.host.removeServerHeader(name);
          response.getHeaders().putSingle(name, value);
        });
    verdict.complete(response.getStatus());
  }

  /** Counts a request that matched no resource, or that an earlier filter has answered. */
  private Verdict checkLate(ContainerRequestContext context, ContainerResponseContext response) {
    JaxrsRequestView view = view(context);
    Verdict verdict = deployment.endpoints(view).engine.check(view, Endpoint.NONE);
    context.setProperty(RequestFilter.VERDICT, verdict);
    if (!verdict.allowed()) {
      // A header such as WWW-Authenticate would tell a refused client that its guess was wrong.
      response.getHeaders().clear();
      response.setStatus(verdict.status());
      response.setEntity(verdict.body(), new Annotation[0], MediaType.WILDCARD_TYPE);
    }
    return verdict;
  }
}
