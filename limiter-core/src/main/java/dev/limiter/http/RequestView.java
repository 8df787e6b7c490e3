package dev.limiter.http;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP request, as key functions and refusal writers see it on any server. Each method reports
 * what the server has, without trimming or checking it.
 */
public interface RequestView {
  /** Returns the method. */
  String method();

  /** Returns the path within the application as the client sent it: still encoded, no query. */
  String rawPath();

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

  /** Returns the decoded value of a variable in a JAX-RS resource's {@code @Path}, or null. */
  @Nullable String pathParameter(String name);

  /** Returns a request attribute, or null. */
  @Nullable Object attribute(String name);

  /**
   * Returns the server's own request: an {@code HttpServletRequest}, a {@code
   * ContainerRequestContext} or Jetty's {@code Request}.
   */
  Object unwrap();
}
