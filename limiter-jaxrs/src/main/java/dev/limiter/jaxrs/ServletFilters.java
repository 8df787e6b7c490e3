package dev.limiter.jaxrs;

import dev.limiter.http.HttpLimiter;
import dev.limiter.internal.http.ServerThreads;
import dev.limiter.internal.http.ServletParts;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Context;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The filters in a servlet container. No other file needs the Servlet API. Each filter has its own
 * injected request, because CXF fills one in only just before it calls that filter.
 */
@SuppressWarnings("NullAway.Init") // The runtime injects the requests.
final class ServletFilters {
  private static final String LIMITER_ATTRIBUTE = HttpLimiter.class.getName();

  private ServletFilters() {}

  static RequestFilter forRequests(Deployment deployment) {
    return new ForRequests(deployment);
  }

  static ResponseFilter forResponses(Deployment deployment) {
    return new ForResponses(deployment);
  }

  static @Nullable HttpLimiter publishedIn(@Nullable Object servletContext) {
    return servletContext instanceof ServletContext context
            && context.getAttribute(LIMITER_ATTRIBUTE) instanceof HttpLimiter limiter
        ? limiter
        : null;
  }

  private static final class ForRequests extends RequestFilter {
    @Context HttpServletRequest request;

    ForRequests(Deployment deployment) {
      super(deployment);
    }

    @Override
    JaxrsRequestView view(ContainerRequestContext context) {
      return new View(context, deployment.host, request);
    }
  }

  private static final class ForResponses extends ResponseFilter {
    @Context HttpServletRequest request;

    ForResponses(Deployment deployment) {
      super(deployment);
    }

    @Override
    JaxrsRequestView view(ContainerRequestContext context) {
      return new View(context, deployment.host, request);
    }
  }

  private static final class View extends JaxrsRequestView {
    private final HttpServletRequest request;
    private final ServerThreads threads;

    View(ContainerRequestContext context, Host host, HttpServletRequest request) {
      super(context, host);
      this.request = request;
      this.threads = host.servletThreads;
    }

    @Override
    public int serverThreads() {
      return threads.count(name -> request.getServletContext().getAttribute(name));
    }

    @Override
    @Nullable HttpLimiter publishedLimiter() {
      return publishedIn(request.getServletContext());
    }

    @Override
    public String rawPath() {
      return ServletParts.pathInContext(request.getRequestURI(), request.getContextPath());
    }

    @Override
    public @Nullable String rawQuery() {
      return request.getQueryString();
    }

    @Override
    public @Nullable String peerAddress() {
      return request.getRemoteAddr();
    }

    /** A servlet filter may have had the container parse the body, leaving only parameters. */
    @Override
    byte[] readForm() throws IOException {
      byte[] form = super.readForm();
      return form.length > 0
          ? form
          : ServletParts.parsedForm(
              request.getParameterMap(), request.getQueryString(), request.getContentType());
    }

    @Override
    public boolean isRedispatch() {
      return request.getDispatcherType() != DispatcherType.REQUEST;
    }
  }
}
