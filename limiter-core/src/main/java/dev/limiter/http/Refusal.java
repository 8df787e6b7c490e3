package dev.limiter.http;

import java.time.Duration;
import java.util.List;

/**
 * The response to a refused request, for a refusal writer to change. It starts as the standard one,
 * and the quota headers and {@code Retry-After} are always added.
 */
public interface Refusal {
  /** Returns the request. */
  RequestView request();

  /** Returns the names of the rules that refused. It is empty if the request was unreadable. */
  List<String> rules();

  /**
   * Returns when a retry is admitted, or {@link dev.limiter.Decision#NEVER} if waiting cannot help.
   */
  Duration retryAfter();

  /**
   * Returns the status: 429, or 503 if the store is down, or 4xx for a form that cannot be read.
   */
  int status();

  /** Replaces the status. */
  Refusal status(int status);

  /** Sets a header. Characters outside printable ASCII become question marks. */
  Refusal header(String name, String value);

  /** Replaces the body, which is sent as UTF-8. */
  Refusal body(String contentType, String text);
}
