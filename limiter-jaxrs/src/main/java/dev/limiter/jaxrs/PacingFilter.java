package dev.limiter.jaxrs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.limiter.client.Pacer;
import dev.limiter.client.WaitTooLongException;
import jakarta.ws.rs.ConstrainedTo;
import jakarta.ws.rs.RuntimeType;
import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.client.ClientRequestFilter;
import jakarta.ws.rs.client.ClientResponseContext;
import jakarta.ws.rs.client.ClientResponseFilter;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.io.InterruptedIOException;
import java.net.URI;
import java.util.UUID;
import java.util.function.Function;

/**
 * Makes a JAX-RS client wait for a {@link Pacer}'s turn before each request, and shows the pacer
 * each response.
 *
 * <pre>{@code
 * Client client = ClientBuilder.newClient().register(new PacingFilter(pacer));
 * }</pre>
 *
 * <p>It waits on the thread that runs the client's filters. If the wait would be too long, it
 * answers 429 with {@code Retry-After} itself. A filter cannot resend, so it never retries.
 */
@ConstrainedTo(RuntimeType.CLIENT)
public final class PacingFilter implements ClientRequestFilter, ClientResponseFilter {
  /** Marks a 429 that no server sent, so that no pacer learns from it. */
  private static final String ABORTED = PacingFilter.class.getName() + ".aborted";

  private final Pacer pacer;
  private final Function<ClientRequestContext, String> keyOf;

  /** Set only on a request that got its turn, and named so that no other filter takes it. */
  private final String keyProperty = PacingFilter.class.getName() + "." + UUID.randomUUID();

  /** Paces each host and port by itself. */
  public PacingFilter(Pacer pacer) {
    this(pacer, request -> hostAndPort(request.getUri()));
  }

  private static String hostAndPort(URI uri) {
    int usualPort = "https".equalsIgnoreCase(uri.getScheme()) ? 443 : 80;
    return uri.getHost() == null || uri.getPort() == usualPort || uri.getPort() < 0
        ? requireNonNullElse(uri.getHost(), uri.getRawAuthority())
        : uri.getHost() + ":" + uri.getPort();
  }

  /** Paces by the key that a function takes from each request. */
  public PacingFilter(Pacer pacer, Function<ClientRequestContext, String> keyOf) {
    this.pacer = requireNonNull(pacer, "pacer");
    this.keyOf = requireNonNull(keyOf, "keyOf");
  }

  @Override
  public void filter(ClientRequestContext request) throws InterruptedIOException {
    // An Invocation may be run again, with the properties of its last run.
    request.removeProperty(keyProperty);
    request.removeProperty(ABORTED);
    String key = keyOf.apply(request);
    try {
      pacer.acquire(key);
      request.setProperty(keyProperty, key);
    } catch (WaitTooLongException e) {
      request.setProperty(ABORTED, true);
      request.abortWith(
          Response.status(Response.Status.TOO_MANY_REQUESTS)
              .header(HttpHeaders.RETRY_AFTER, e.retryAfter().plusNanos(999_999_999).toSeconds())
              .build());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for a turn");
    }
  }

  @Override
  public void filter(ClientRequestContext request, ClientResponseContext response) {
    if (request.getProperty(keyProperty) instanceof String key
        && request.getProperty(ABORTED) == null) {
      pacer.observe(key, response.getStatus(), response.getHeaders());
    }
  }
}
