package dev.limiter.servlet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.limiter.http.HttpLimiter;
import dev.limiter.internal.Text;
import dev.limiter.internal.http.Endpoint;
import dev.limiter.internal.http.Engine;
import dev.limiter.internal.http.ServerThreads;
import dev.limiter.internal.http.Setup;
import dev.limiter.internal.http.Verdict;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers 429 to clients that are over their limit. Its init-params are {@link HttpLimiter}'s
 * settings. Declare it with {@code <async-supported>true</async-supported>}.
 *
 * <p>The application's first filter publishes its limiter as the {@link ServletContext} attribute
 * {@value #LIMITER_ATTRIBUTE}.
 */
public final class RateLimitFilter implements Filter {
  /** The name of the {@link ServletContext} attribute that holds the {@link HttpLimiter}. */
  public static final String LIMITER_ATTRIBUTE = "dev.limiter.http.HttpLimiter";

  private final ServerThreads threads = new ServerThreads();
  private final boolean ownsLimiter;
  private @Nullable HttpLimiter limiter;
  private @Nullable Engine engine;
  private @Nullable ServletContext publishedIn;

  /** Creates a filter that builds its limiter from init-params, and closes it when destroyed. */
  public RateLimitFilter() {
    this.ownsLimiter = true;
  }

  /** Creates a filter that uses this limiter. The caller closes it. */
  public RateLimitFilter(HttpLimiter limiter) {
    this.ownsLimiter = false;
    this.limiter = limiter;
    this.engine = Engine.of(limiter);
  }

  @Override
  public void init(FilterConfig config) throws ServletException {
    List<String> names = Collections.list(config.getInitParameterNames());
    if (ownsLimiter) {
      limiter = build(config, names);
      engine = Engine.of(limiter);
    } else if (!names.isEmpty()) {
      throw invalid(config, "it was given an HttpLimiter, so " + names + " would be ignored");
    }
    ServletContext context = config.getServletContext();
    if (context.getAttribute(LIMITER_ATTRIBUTE) == null) {
      context.setAttribute(LIMITER_ATTRIBUTE, limiter);
      publishedIn = context;
    }
  }

  private static HttpLimiter build(FilterConfig config, List<String> names)
      throws ServletException {
    HttpLimiter.Builder builder = HttpLimiter.builder();
    Setup.of(builder).defaultName =
        config.getServletContext().getContextPath() + "/" + config.getFilterName();
    names.forEach(name -> builder.set(name, requireNonNullElse(config.getInitParameter(name), "")));
    HttpLimiter built;
    try {
      built = builder.build();
    } catch (IllegalArgumentException e) {
      throw invalid(config, String.valueOf(e.getMessage()));
    }
    if (built.stats().isEmpty() && names.stream().noneMatch(name -> excusesNoRule(config, name))) {
      built.close();
      throw invalid(
          config, "it has no limit; add the init-param \"limit\", with a value such as 100/min");
    }
    return built;
  }

  /** A filter may be turned off, or be there only to hold a store for annotations. */
  private static boolean excusesNoRule(FilterConfig config, String name) {
    return Text.squash(name).equals("store")
        || (Text.squash(name).equals("enabled")
            && Text.fold(config.getInitParameter(name)).equals("false"));
  }

  private static ServletException invalid(FilterConfig config, String cause) {
    return new ServletException("Filter \"" + config.getFilterName() + "\" cannot start: " + cause);
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    DispatcherType dispatch = request.getDispatcherType();
    if (dispatch == DispatcherType.INCLUDE || dispatch == DispatcherType.ERROR) {
      // These only add to a response that is already decided, and cannot refuse it.
      chain.doFilter(ReplayedRequest.restore(request, (HttpServletResponse) response), response);
      return;
    }
    HttpServletResponse httpResponse = (HttpServletResponse) response;
    ServletRequestView view = new ServletRequestView((HttpServletRequest) request, threads);
    Verdict verdict = requireNonNull(engine, "init was not called").check(view, Endpoint.NONE);
    verdict.writeHeaders(httpResponse::setHeader);
    if (!verdict.allowed()) {
      refuse(verdict, httpResponse);
    } else if (verdict.awaitsStatus()) {
      new StatusReporter(verdict, httpResponse).doFilter(view.forApplication(httpResponse), chain);
    } else {
      chain.doFilter(view.forApplication(httpResponse), response);
    }
  }

  /** Uses neither reset nor sendError, which would drop earlier headers, such as those of CORS. */
  private static void refuse(Verdict verdict, HttpServletResponse response) throws IOException {
    if (response.isCommitted()) {
      return;
    }
    byte[] body = verdict.body();
    response.resetBuffer();
    response.setStatus(verdict.status());
    try {
      // Setting the length would commit the response before Jetty can add "Connection: close" for
      // a request whose body is unread.
      response.getOutputStream().write(body);
    } catch (IllegalStateException writerInUse) {
      response.getWriter().write(new String(body, UTF_8));
    }
  }

  @Override
  public void destroy() {
    if (publishedIn != null) {
      publishedIn.removeAttribute(LIMITER_ATTRIBUTE);
      publishedIn = null;
    }
    if (ownsLimiter && limiter != null) {
      limiter.close();
    }
  }
}
