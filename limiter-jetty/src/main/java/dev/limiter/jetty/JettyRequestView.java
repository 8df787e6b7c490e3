package dev.limiter.jetty;

import static java.util.Objects.requireNonNullElse;

import dev.limiter.internal.UrlEncoded;
import dev.limiter.internal.http.ServerRequest;
import java.io.IOException;
import java.security.Principal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.security.AuthenticationState;
import org.eclipse.jetty.server.FormFields;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** Shows a Jetty request to the limiter. */
final class JettyRequestView implements ServerRequest {
  private final Request request;

  JettyRequestView(Request request) {
    this.request = request;
  }

  @Override
  public String method() {
    return request.getMethod();
  }

  @Override
  public String rawPath() {
    String path = request.getHttpURI().getPath();
    if (path == null) {
      return "";
    }
    String inContext = request.getContext().getPathInContext(path);
    // If the client spelt the context another way, only the canonical path shows where it ends.
    return inContext != null
        ? inContext
        : requireNonNullElse(Request.getPathInContext(request), "");
  }

  @Override
  public @Nullable String routedPath() {
    String path = request.getHttpURI().getPath() == null ? null : Request.getPathInContext(request);
    return path == null ? null : UrlEncoded.decodePath(path);
  }

  @Override
  public @Nullable String rawQuery() {
    return request.getHttpURI().getQuery();
  }

  @Override
  public @Nullable String peerAddress() {
    return Request.getRemoteAddr(request);
  }

  @Override
  public @Nullable String header(String name) {
    return request.getHeaders().get(name);
  }

  @Override
  public List<String> headers(String name) {
    return request.getHeaders().getValuesList(name);
  }

  @Override
  public @Nullable String principal() {
    Request.AuthenticationState state = Request.getAuthenticationState(request);
    Principal principal = state == null ? null : state.getUserPrincipal();
    return principal == null ? null : principal.getName();
  }

  @Override
  public boolean hasRole(String role) {
    Request.AuthenticationState state = Request.getAuthenticationState(request);
    try {
      return state instanceof AuthenticationState.Succeeded user && user.isUserInRole(role);
    } catch (NoClassDefFoundError withoutJettySecurity) {
      return false;
    }
  }

  @Override
  public byte[] formBody() throws IOException {
    if (!(request instanceof ReplayedRequest replayed)) {
      throw new IOException("The rules changed after the form was passed over");
    }
    byte[] body = replayed.consumed();
    return body.length > 0 ? body : parsedFieldsAsForm();
  }

  /** An earlier handler may have parsed the body. It has ended, so this does not block. */
  private byte[] parsedFieldsAsForm() throws IOException {
    try {
      Map<String, String> fields = new LinkedHashMap<>();
      FormFields.getFields(request).forEach(field -> fields.put(field.getName(), field.getValue()));
      return UrlEncoded.form(fields, UrlEncoded.charset(header("Content-Type")));
    } catch (RuntimeException malformed) {
      throw new IOException(malformed);
    }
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
  public Request unwrap() {
    return request;
  }
}
