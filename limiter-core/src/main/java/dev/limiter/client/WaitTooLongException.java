package dev.limiter.client;

import java.time.Duration;

/** A call was not sent, because its turn is further off than the pacer's longest wait. */
public final class WaitTooLongException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Duration retryAfter;

  WaitTooLongException(String cause, Duration retryAfter) {
    super(cause + "; retry in " + retryAfter.toMillis() + " ms");
    this.retryAfter = retryAfter;
  }

  /** Returns the least time until a turn could come. */
  public Duration retryAfter() {
    return retryAfter;
  }
}
