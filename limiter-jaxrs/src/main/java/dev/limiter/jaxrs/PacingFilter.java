package dev.limiter.jaxrs;

import static java.util.Objects.requireNonNull;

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
  private final Pacer pacer;
  private final Function<ClientRequestContext, String> keyOf;

  /** Set only on a request that got its turn, and named so that two filters can share a client. */
  private final String keyProperty = PacingFilter.class.getName() + "." + UUID.randomUUID();

  /** Paces each host and port by itself. */
  public PacingFilter(Pacer pacer) {
    this(pacer, request -> request.getUri().getRawAuthority());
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
    String key = keyOf.apply(request);
    try {
      pacer.acquire(key);
      request.setProperty(keyProperty, key);
    } catch (WaitTooLongException e) {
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
    if (request.getProperty(keyProperty) instanceof String key) {
      pacer.observe(key, response.getStatus(), response.getHeaders());
    }
  }
}
