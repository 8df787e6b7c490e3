package dev.limiter.servlet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.limiter.internal.http.ServerRequest;
import dev.limiter.internal.http.ServerThreads;
import dev.limiter.internal.http.ServletParts;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.CharBuffer;
import java.security.Principal;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows a servlet request to the limiter. */
final class ServletRequestView implements ServerRequest {
  private final HttpServletRequest request;
  private final ServerThreads threads;

  /** The body, once the limiter has taken some of it. */
  private @Nullable ReplayedStream body;

  ServletRequestView(HttpServletRequest request, ServerThreads threads) {
    this.request = request;
    this.threads = threads;
  }

  /** Returns the request to pass on, with its body whole. */
  HttpServletRequest forApplication(HttpServletResponse response) {
    return body == null ? request : new ReplayedRequest(request, response, body);
  }

  @Override
  public String method() {
    return request.getMethod();
  }

  @Override
  public String rawPath() {
    return ServletParts.pathInContext(request.getRequestURI(), request.getContextPath());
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
    Enumeration<String> lines = request.getHeaders(name);
    if (!lines.hasMoreElements()) {
      return List.of();
    }
    String first = lines.nextElement();
    return lines.hasMoreElements() ? Collections.list(request.getHeaders(name)) : List.of(first);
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
    try {
      byte[] form = peekAtBody();
      return form.length > 0 ? form : parametersAsForm();
    } catch (RuntimeException malformed) {
      throw new IOException(malformed);
    }
  }

  private byte[] peekAtBody() throws IOException {
    try {
      body = body == null ? new ReplayedStream(request) : body;
    } catch (IllegalStateException readerInUse) {
      return peekAtReader();
    }
    return body.readAhead();
  }

  /** An earlier filter has taken the reader, which rules out the stream. */
  private byte[] peekAtReader() throws IOException {
    BufferedReader reader = request.getReader();
    CharBuffer text = CharBuffer.allocate(MAX_FORM_BYTES + 1);
    reader.mark(text.capacity() + 1);
    while (text.hasRemaining() && reader.read(text) >= 0) {}
    reader.reset();
    String encoding = requireNonNullElse(request.getCharacterEncoding(), ISO_8859_1.name());
    return text.flip().toString().getBytes(encoding);
  }

  /** An earlier filter has had the container parse the body, so only the parameters are left. */
  private byte[] parametersAsForm() {
    return ServletParts.parsedForm(
        request.getParameterMap(), request.getQueryString(), request.getContentType());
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
  public int serverThreads() {
    return threads.count(name -> request.getServletContext().getAttribute(name));
  }

  @Override
  public Object unwrap() {
    return request;
  }
}
