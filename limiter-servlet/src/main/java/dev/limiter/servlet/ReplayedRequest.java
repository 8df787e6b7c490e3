package dev.limiter.servlet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.limiter.internal.UrlEncoded;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request whose form the limiter has read. The application sees it as if no one had. */
final class ReplayedRequest extends HttpServletRequestWrapper {
  private final HttpServletResponse response;
  private final byte[] consumed;
  private final ReplayedStream stream;
  private @Nullable String encoding;
  private @Nullable BufferedReader reader;
  private @Nullable Map<String, List<String>> fields;

  ReplayedRequest(HttpServletRequest request, HttpServletResponse response, byte[] consumed)
      throws IOException {
    super(request);
    this.response = response;
    this.consumed = consumed;
    this.stream = new ReplayedStream(consumed, request.getInputStream());
  }

  byte[] consumed() {
    return consumed;
  }

  @Override
  public ServletInputStream getInputStream() {
    return stream;
  }

  @Override
  public BufferedReader getReader() throws UnsupportedEncodingException {
    if (reader == null) {
      String name = requireNonNullElse(getCharacterEncoding(), ISO_8859_1.name());
      reader = new BufferedReader(new InputStreamReader(stream, name));
    }
    return reader;
  }

  /** Kept here, because a container ignores it once the body has been read. */
  @Override
  public void setCharacterEncoding(String name) throws UnsupportedEncodingException {
    super.setCharacterEncoding(name);
    if (name != null && !Charset.isSupported(name)) {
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
    String[] inQuery = super.getParameterValues(name);
    List<String> inBody = fields().get(name);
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
    Map<String, String[]> parameters = new LinkedHashMap<>(super.getParameterMap());
    fields()
        .keySet()
        .forEach(name -> parameters.put(name, requireNonNull(getParameterValues(name))));
    return Collections.unmodifiableMap(parameters);
  }

  private Map<String, List<String>> fields() {
    if (fields == null) {
      fields = UrlEncoded.fields(stream.wholeForm(), formCharset());
    }
    return fields;
  }

  /** With no encoding set, the specification says ISO-8859-1, but Jetty reads forms as UTF-8. */
  private Charset formCharset() {
    String name = getCharacterEncoding();
    if (name != null && Charset.isSupported(name)) {
      return Charset.forName(name);
    }
    return getServletContext().getServerInfo().startsWith("jetty") ? UTF_8 : ISO_8859_1;
  }

  /** The plain form would hand the original request, with its empty body, to asynchronous code. */
  @Override
  public AsyncContext startAsync() {
    return startAsync(this, response);
  }
}
