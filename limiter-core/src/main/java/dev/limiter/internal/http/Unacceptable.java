package dev.limiter.internal.http;

/** A request whose key cannot be told, so that it can be neither counted nor let through. */
final class Unacceptable extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int status;
  final String title;
  final String detail;

  /** The texts go into JSON as they are, so they never hold anything that a client wrote. */
  Unacceptable(int status, String title, String detail) {
    super(detail, null, false, false);
    this.status = status;
    this.title = title;
    this.detail = detail;
  }

  static Unacceptable unavailable(String detail) {
    return new Unacceptable(503, "Service Unavailable", detail);
  }
}
