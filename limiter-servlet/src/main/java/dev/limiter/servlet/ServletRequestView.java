package dev.limiter.servlet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.limiter.http.RequestView;
import dev.limiter.internal.UrlEncoded;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.security.Principal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Shows a servlet request to the limiter. */
final class ServletRequestView implements RequestView {
  private final HttpServletRequest request;

  /** What was taken from the body, and must be given back. */
  private byte @Nullable [] consumed;

  ServletRequestView(HttpServletRequest request) {
    this.request = request;
  }

  /** Returns the request to pass on, with its body whole. */
  HttpServletRequest forApplication(HttpServletResponse response) throws IOException {
    return consumed == null ? request : new ReplayedRequest(request, response, consumed);
  }

  @Override
  public String method() {
    return request.getMethod();
  }

  @Override
  public String rawPath() {
    String uri = request.getRequestURI();
    String context = request.getContextPath();
    if (uri.startsWith(context)) {
      return uri.substring(context.length());
    }
    // The client spelt the context another way, so skip it by segments.
    int start = 0;
    for (int i = 0; i < context.length() && start >= 0; i++) {
      start = context.charAt(i) == '/' ? uri.indexOf('/', start + 1) : start;
    }
    return start < 0 ? "" : uri.substring(start);
  }

  @Override
  public @Nullable String routedPath() {
    try {
      String pathInfo = request.getPathInfo();
      String servletPath = request.getServletPath();
      return pathInfo == null
          ? servletPath
          : servletPath.isEmpty() ? pathInfo : servletPath + pathInfo;
    } catch (RuntimeException ambiguous) {
      // A lenient Jetty lets such paths in, and then throws here. The raw path still serves.
      return null;
    }
  }

  @Override
  public @Nullable String rawQuery() {
    return request.getQueryString();
  }

  @Override
  public @Nullable String peerAddress() {
    return request.getRemoteAddr();
  }

  @Override
  public @Nullable String header(String name) {
    return request.getHeader(name);
  }

  @Override
  public List<String> headers(String name) {
    return Collections.list(request.getHeaders(name));
  }

  @Override
  public @Nullable String principal() {
    Principal principal = request.getUserPrincipal();
    return principal == null ? null : principal.getName();
  }

  @Override
  public boolean hasRole(String role) {
    return request.isUserInRole(role);
  }

  /** Reads the bytes, because {@code getParameter} would use up the body and fix its encoding. */
  @Override
  public byte[] formBody() throws IOException {
    if (request instanceof ReplayedRequest replayed) {
      return replayed.consumed();
    }
    byte[] body;
    try {
      body = request.getInputStream().readNBytes(MAX_FORM_BYTES + 1);
    } catch (IllegalStateException readerInUse) {
      body = new byte[0];
    }
    if (body.length == 0) {
      return parametersAsForm();
    }
    consumed = body;
    return body;
  }

  /** An earlier filter has had the container parse the body, so only the parameters are left. */
  private byte[] parametersAsForm() throws IOException {
    StringJoiner form = new StringJoiner("&");
    Map<String, List<String>> query = UrlEncoded.fields(request.getQueryString());
    try {
      Charset charset = UrlEncoded.charset(request.getContentType());
      request
          .getParameterMap()
          .forEach(
              (name, values) -> {
                // The query's values come first, and the limiter reads those by itself.
                int inQuery = query.getOrDefault(name, List.of()).size();
                if (inQuery < values.length) {
                  form.add(
                      URLEncoder.encode(name, charset)
                          + "="
                          + URLEncoder.encode(values[inQuery], charset));
                }
              });
    } catch (RuntimeException malformed) {
      throw new IOException(malformed);
    }
    return form.toString().getBytes(US_ASCII);
  }

  @Override
  public @Nullable Object attribute(String name) {
    return request.getAttribute(name);
  }

  @Override
  public void setAttribute(String name, Object value) {
    request.setAttribute(name, value);
  }

  @Override
  public boolean isRedispatch() {
    return request.getDispatcherType() != DispatcherType.REQUEST;
  }

  @Override
  public Object unwrap() {
    return request;
  }
}
