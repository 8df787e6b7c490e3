package dev.limiter.http;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP request, as an adapter shows it to {@link HttpLimiter} and as a key function sees it.
 * Each method reports what the server has, without trimming or checking it.
 */
public interface RequestView {
  /** The largest form body that a {@code form:} key reads. A larger one is answered with 413. */
  int MAX_FORM_BYTES = 64 * 1024;

  /** Returns the method. */
  String method();

  /** Returns the path within the application as the client sent it: still encoded, no query. */
  String rawPath();

  /** Returns the decoded path within the application by which the server routes, if it has one. */
  default @Nullable String routedPath() {
    return null;
  }

  /** Returns the query, still encoded, or null. */
  @Nullable String rawQuery();

  /** Returns the address of the connection's other end, which may be a proxy, or null. */
  @Nullable String peerAddress();

  /** Returns the first line of a header, or null. */
  @Nullable String header(String name);

  /** Returns every line of a header, in order. */
  List<String> headers(String name);

  /** Returns the name of the authenticated user, or null. */
  @Nullable String principal();

  /** Returns whether the authenticated user has a role. */
  boolean hasRole(String role);

  /** Returns the decoded value of a variable in the endpoint's own path template, or null. */
  default @Nullable String pathParameter(String name) {
    return null;
  }

  /**
   * Returns the body, or at least its first {@link #MAX_FORM_BYTES} + 1 bytes, and leaves it for
   * the application to read again. It is called only for a URL-encoded form.
   */
  byte[] formBody() throws IOException;

  /** Returns a request attribute, or null. */
  @Nullable Object attribute(String name);

  /** Sets a request attribute, which is how one adapter knows what another has charged. */
  void setAttribute(String name, Object value);

  /** Returns whether the application has already run for this request, and is passing it on. */
  default boolean isRedispatch() {
    return false;
  }

  /** Returns how many threads serve requests, if that is known. At most half of them may wait. */
  default int serverThreads() {
    return Integer.MAX_VALUE;
  }

  /** Returns the server's own request, such as an {@code HttpServletRequest}. */
  Object unwrap();
}
