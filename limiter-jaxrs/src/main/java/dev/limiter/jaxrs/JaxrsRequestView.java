package dev.limiter.jaxrs;

import static java.util.Objects.requireNonNullElse;

import dev.limiter.http.HttpLimiter;
import dev.limiter.internal.UrlEncoded;
import dev.limiter.internal.http.ServerRequest;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.SecurityContext;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.security.Principal;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Shows a JAX-RS request to the limiter. */
class JaxrsRequestView implements ServerRequest {
  private static final Pattern MATRIX_PARAMETERS = Pattern.compile(";[^/]*");

  private final ContainerRequestContext context;
  private final Host host;

  /** The whole body, once the limiter has taken some of it. */
  private @Nullable InputStream replay;

  JaxrsRequestView(ContainerRequestContext context, Host host) {
    this.context = context;
    this.host = host;
  }

  /** Returns the limiter of the application's servlet filter, if it has one. */
  @Nullable HttpLimiter publishedLimiter() {
    return null;
  }

  void restoreBody() {
    if (replay != null) {
      context.setEntityStream(replay);
    }
  }

  @Override
  public String method() {
    return context.getMethod();
  }

  @Override
  public String rawPath() {
    return context.getUriInfo().getRequestUri().getRawPath();
  }

  @Override
  public @Nullable String rawQuery() {
    return context.getUriInfo().getRequestUri().getRawQuery();
  }

  @Override
  public @Nullable String peerAddress() {
    return host.peerAddress();
  }

  /** {@code getHeaderString} would join the lines, so that adding one made a new key. */
  @Override
  public @Nullable String header(String name) {
    return context.getHeaders().getFirst(name);
  }

  @Override
  public List<String> headers(String name) {
    return requireNonNullElse(context.getHeaders().get(name), List.of());
  }

  @Override
  public @Nullable String principal() {
    SecurityContext security = context.getSecurityContext();
    Principal principal = security == null ? null : security.getUserPrincipal();
    return principal == null ? null : principal.getName();
  }

  @Override
  public boolean hasRole(String role) {
    SecurityContext security = context.getSecurityContext();
    return security != null && security.isUserInRole(role);
  }

  @Override
  public @Nullable String pathParameter(String name) {
    String raw = context.getUriInfo().getPathParameters(false).getFirst(name);
    return raw == null
        ? null
        : UrlEncoded.decodePath(MATRIX_PARAMETERS.matcher(raw).replaceAll(""));
  }

  @Override
  public final byte[] formBody() throws IOException {
    try {
      return readForm();
    } catch (RuntimeException malformed) {
      throw new IOException(malformed);
    }
  }

  byte[] readForm() throws IOException {
    InputStream body = context.getEntityStream();
    byte[] form = body == null ? new byte[0] : body.readNBytes(MAX_FORM_BYTES + 1);
    if (form.length > 0) {
      replay = new SequenceInputStream(new ByteArrayInputStream(form), body);
    }
    return form;
  }

  /** In a servlet container, a request's properties are the servlet request's attributes. */
  @Override
  public @Nullable Object attribute(String name) {
    Object value = context.getProperty(name);
    return value != null ? value : host.serverAttribute(name);
  }

  @Override
  public void setAttribute(String name, Object value) {
    context.setProperty(name, value);
  }

  @Override
  public int serverThreads() {
    return host.serverThreads();
  }

  @Override
  public Object unwrap() {
    return context;
  }
}
