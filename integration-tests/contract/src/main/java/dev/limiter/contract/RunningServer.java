package dev.limiter.contract;

/**
 * A server that listens on 127.0.0.1.
 *
 * @param port the port that it was given
 * @param stop what stops it
 */
public record RunningServer(int port, AutoCloseable stop) implements AutoCloseable {
  /** Returns a GET request for a path and query, which are sent exactly as given. */
  public Call get(String target) {
    return call("GET", target);
  }

  /** Returns a POST request with a URL-encoded form. */
  public Call post(String target, String form) {
    return call("POST", target).body("application/x-www-form-urlencoded", form);
  }

  public Call call(String method, String target) {
    return new Call(port, method, target);
  }

  @Override
  public void close() {
    try {
      stop.close();
    } catch (Exception e) {
      throw new IllegalStateException("The server did not stop", e);
    }
  }
}
