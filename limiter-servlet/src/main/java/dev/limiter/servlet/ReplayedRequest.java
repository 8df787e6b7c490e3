package dev.limiter.servlet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.limiter.internal.UrlEncoded;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request whose form the limiter has read. The application sees it as if no one had. */
final class ReplayedRequest extends HttpServletRequestWrapper {
  private static final String ATTRIBUTE = ReplayedRequest.class.getName();

  /** An error dispatch may turn it into GET. */
  private final String method;

  private final HttpServletResponse response;
  private final ReplayedStream stream;
  private boolean streamTaken;
  private @Nullable String encoding;
  private @Nullable BufferedReader reader;
  private @Nullable Map<String, List<String>> fields;

  ReplayedRequest(HttpServletRequest request, HttpServletResponse response, ReplayedStream stream) {
    super(request);
    this.response = response;
    this.stream = stream;
    this.method = request.getMethod();
    request.setAttribute(ATTRIBUTE, this);
  }

  /** Gives the form back to a request that the container dispatches afresh, as to an error page. */
  static ServletRequest restore(ServletRequest request, HttpServletResponse response) {
    if (!(request.getAttribute(ATTRIBUTE) instanceof ReplayedRequest earlier)
        || request instanceof ReplayedRequest
        || (request instanceof ServletRequestWrapper wrapper && wrapper.isWrapperFor(earlier))) {
      return request;
    }
    ReplayedRequest restored =
        new ReplayedRequest((HttpServletRequest) request, response, earlier.stream);
    restored.encoding = earlier.encoding;
    restored.fields = earlier.fields();
    return restored;
  }

  @Override
  public ServletInputStream getInputStream() {
    streamTaken = true;
    return stream;
  }

  @Override
  public BufferedReader getReader() throws UnsupportedEncodingException {
    if (reader == null) {
      String name = requireNonNullElse(getCharacterEncoding(), ISO_8859_1.name());
      reader = new BufferedReader(new InputStreamReader(getInputStream(), name));
    }
    return reader;
  }

  /** Kept here, because a container ignores it once the body has been read. */
  @Override
  public void setCharacterEncoding(String name) throws UnsupportedEncodingException {
    super.setCharacterEncoding(name);
    if (name != null && charset(name) == null) {
      throw new UnsupportedEncodingException(name);
    }
    encoding = name;
  }

  @Override
  public @Nullable String getCharacterEncoding() {
    return encoding != null ? encoding : super.getCharacterEncoding();
  }

  @Override
  public @Nullable String getParameter(String name) {
    String[] values = getParameterValues(name);
    return values == null ? null : values[0];
  }

  @Override
  public String @Nullable [] getParameterValues(String name) {
    // Ours first, or Jetty would parse whatever the limiter has left of the body.
    List<String> inBody = fields().get(name);
    String[] inQuery = super.getParameterValues(name);
    if (inBody == null) {
      return inQuery;
    }
    return Stream.concat(inQuery == null ? Stream.empty() : Stream.of(inQuery), inBody.stream())
        .toArray(String[]::new);
  }

  @Override
  public Enumeration<String> getParameterNames() {
    return Collections.enumeration(getParameterMap().keySet());
  }

  @Override
  public Map<String, String[]> getParameterMap() {
    Set<String> inBody = fields().keySet();
    Map<String, String[]> parameters = new LinkedHashMap<>(super.getParameterMap());
    inBody.forEach(name -> parameters.put(name, requireNonNull(getParameterValues(name))));
    return Collections.unmodifiableMap(parameters);
  }

  /**
   * As in a container, the body goes to whichever asks first: the stream or the parameters. Filters
   * that parse it themselves would otherwise see every value twice.
   */
  private Map<String, List<String>> fields() {
    if (fields == null) {
      // Jetty departs from the specification: it also parses PUT, prefers UTF-8 and, from 12.1,
      // parses what is left of a stream that was taken.
      String server = getServletContext().getServerInfo();
      boolean jetty = server.startsWith("jetty");
      boolean parsed =
          (method.equals("POST") || (jetty && method.equals("PUT")))
              && (!streamTaken || (jetty && !server.startsWith("jetty/12.0.")));
      Charset charset =
          requireNonNullElse(charset(getCharacterEncoding()), jetty ? UTF_8 : ISO_8859_1);
      fields = parsed ? UrlEncoded.fields(stream.readForm(), charset) : Map.of();
    }
    return fields;
  }

  private static @Nullable Charset charset(@Nullable String name) {
    try {
      return name == null ? null : Charset.forName(name);
    } catch (IllegalArgumentException unknown) {
      return null;
    }
  }

  /** The plain form would hand the original request, with its empty body, to asynchronous code. */
  @Override
  public AsyncContext startAsync() {
    return startAsync(this, response);
  }
}
