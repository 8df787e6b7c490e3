package dev.limiter.benchmarks;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/**
 * A servlet request and response that cost almost nothing, for one thread to use again and again.
 */
@State(Scope.Thread)
public class StubExchange {
  String path = "/";
  String peer = "";
  @Nullable String routedPath;
  @Nullable String query;
  @Nullable String forwardedFor;
  @Nullable String apiKey;
  @Nullable String plan;
  Blackhole sink;

  private final @Nullable String[] attributeNames = new String[2];
  private final @Nullable Object[] attributes = new Object[2];

  final HttpServletRequest request =
      new HttpServletRequestWrapper(Stubs.answering(HttpServletRequest.class, Map.of())) {
        @Override
        public DispatcherType getDispatcherType() {
          return DispatcherType.REQUEST;
        }

        @Override
        public String getMethod() {
          return "GET";
        }

        @Override
        public String getRequestURI() {
          return path;
        }

        @Override
        public @Nullable String getQueryString() {
          return query;
        }

        @Override
        public boolean isAsyncStarted() {
          return false;
        }

        @Override
        public String getContextPath() {
          return "";
        }

        @Override
        public String getServletPath() {
          return routedPath != null ? routedPath : path;
        }

        @Override
        public @Nullable String getPathInfo() {
          return null;
        }

        @Override
        public ServletContext getServletContext() {
          return Stubs.answering(ServletContext.class, Map.of());
        }

        @Override
        public String getRemoteAddr() {
          return peer;
        }

        @Override
        public @Nullable String getHeader(String name) {
          return header(name);
        }

        @Override
        public Enumeration<String> getHeaders(String name) {
          String value = header(name);
          return Collections.enumeration(value == null ? List.of() : List.of(value));
        }

        @Override
        public @Nullable Object getAttribute(String name) {
          return attribute(name);
        }

        @Override
        public void setAttribute(String name, Object value) {
          attribute(name, value);
        }
      };

  final HttpServletResponse response =
      new HttpServletResponseWrapper(Stubs.answering(HttpServletResponse.class, Map.of())) {
        private final ServletOutputStream body =
            new ServletOutputStream() {
              @Override
              public void write(int next) {
                sink.consume(next);
              }

              @Override
              public void write(byte[] bytes, int offset, int length) {
                sink.consume(bytes);
              }

              @Override
              public boolean isReady() {
                return true;
              }

              @Override
              public void setWriteListener(WriteListener listener) {}
            };

        @Override
        public void setHeader(String name, String value) {
          sink.consume(value);
        }

        @Override
        public void setStatus(int status) {}

        @Override
        public int getStatus() {
          return 200;
        }

        @Override
        public boolean isCommitted() {
          return false;
        }

        @Override
        public void resetBuffer() {}

        @Override
        public ServletOutputStream getOutputStream() {
          return body;
        }
      };

  @Setup
  public void setUp(Blackhole sink) {
    this.sink = sink;
  }

  @Nullable String header(String name) {
    return switch (name) {
      case "X-Forwarded-For" -> forwardedFor;
      case "X-Api-Key" -> apiKey;
      case "X-Plan" -> plan;
      default -> null;
    };
  }

  @Nullable Object attribute(String name) {
    return name.equals(attributeNames[0])
        ? attributes[0]
        : name.equals(attributeNames[1]) ? attributes[1] : null;
  }

  void attribute(String name, Object value) {
    int slot = attributeNames[0] == null ? 0 : 1;
    attributeNames[slot] = name;
    attributes[slot] = value;
  }

  /** Starts a new request. */
  void recycle() {
    attributeNames[0] = null;
    attributeNames[1] = null;
  }

  void runThrough(Filter filter) throws IOException, ServletException {
    recycle();
    filter.doFilter(request, response, (passed, unused) -> {});
  }
}
