package dev.limiter.client;

import static java.util.concurrent.TimeUnit.MINUTES;

import java.util.List;
import java.util.Map;

/**
 * What one response teaches.
 *
 * @param refused whether the server asked us to stop
 * @param pauseNanos for how long, or 0 if it did not say
 */
record Feedback(boolean refused, long pauseNanos, List<QuotaReport> quotas) {
  static final int TOO_MANY_REQUESTS = 429;
  private static final int FORBIDDEN = 403;

  /** What GitHub asks for when it refuses and names no time. */
  private static final long GITHUB_PAUSE_NANOS = MINUTES.toNanos(1);

  static Feedback of(int status, Map<String, ? extends List<String>> byName, long epochNanos) {
    ResponseHeaders headers = new ResponseHeaders(byName);
    HeaderTimes times = new HeaderTimes(headers.first("Date"), epochNanos);
    List<QuotaReport> quotas = QuotaReader.read(headers, times);
    // Below 400, Retry-After says when to poll or follow a redirect, not when to call again.
    if (status < 400) {
      return new Feedback(false, 0, quotas);
    }
    long pauseNanos =
        headers.all("Retry-After").stream().mapToLong(times::delayNanos).max().orElse(0);
    if (pauseNanos == 0 && (status == TOO_MANY_REQUESTS || status == FORBIDDEN)) {
      pauseNanos =
          quotas.stream()
              .filter(quota -> quota.remaining() == 0 && !quota.leaks())
              .mapToLong(QuotaReport::resetNanos)
              .max()
              .orElse(0);
    }
    if (pauseNanos == 0
        && status == TOO_MANY_REQUESTS
        && headers.first("X-GitHub-Request-Id") != null) {
      pauseNanos = GITHUB_PAUSE_NANOS;
    }
    return new Feedback(pauseNanos > 0 || status == TOO_MANY_REQUESTS, pauseNanos, quotas);
  }
}
