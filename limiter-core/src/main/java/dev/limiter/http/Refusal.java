package dev.limiter.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.limiter.spi.Outcome;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The response to a refused request, for a refusal writer to change. It starts as the standard one,
 * and the quota headers and {@code Retry-After} are always added.
 */
public final class Refusal {
  private static final Pattern UNSAFE_IN_HEADER = Pattern.compile("[^ -~]");

  private final RequestView request;
  private final List<QuotaHeaders.Item> violated;
  private final @Nullable Unacceptable problem;
  private final long retryNanos;
  private int status;
  private String contentType = Problems.CONTENT_TYPE;
  private byte @Nullable [] body;
  private Map<String, String> headers = Map.of();

  Refusal(RequestView request, List<QuotaHeaders.Item> violated, @Nullable Unacceptable problem) {
    this.request = request;
    this.violated = violated;
    this.problem = problem;
    this.status = problem == null ? 429 : problem.status;
    long longestNanos = violated.isEmpty() ? Outcome.NEVER : 1;
    for (int i = 0; i < violated.size(); i++) {
      longestNanos = Math.max(longestNanos, violated.get(i).outcome().waitNanos());
    }
    this.retryNanos = longestNanos;
  }

  /** Returns the request. */
  public RequestView request() {
    return request;
  }

  /** Returns the names of the limits that refused, as the headers give them. */
  public List<String> policies() {
    return violated.stream().map(item -> item.policy().name).toList();
  }

  /**
   * Returns when a retry is admitted, or {@link dev.limiter.Decision#NEVER} if waiting cannot help.
   */
  public Duration retryAfter() {
    return Duration.ofNanos(retryNanos);
  }

  /**
   * Returns the status: 429, or 503 if the store is down, or 4xx for a form that cannot be read.
   */
  public int status() {
    return status;
  }

  /** Replaces the status. */
  public Refusal status(int status) {
    if (status < 200 || status > 599) {
      throw new IllegalArgumentException("Not a status: " + status);
    }
    this.status = status;
    return this;
  }

  /** Sets a header. Characters outside printable ASCII become question marks. */
  public Refusal header(String name, String value) {
    headers = new LinkedHashMap<>(headers);
    headers.put(ClientAddresses.headerName(name), printable(value));
    return this;
  }

  /** Replaces the body, which is sent as UTF-8. */
  public Refusal body(String contentType, String text) {
    boolean lacksCharset = contentType.startsWith("text/") && !contentType.contains(";");
    this.contentType = printable(lacksCharset ? contentType + ";charset=UTF-8" : contentType);
    this.body = text.getBytes(UTF_8);
    return this;
  }

  private static String printable(String value) {
    return UNSAFE_IN_HEADER.matcher(value).replaceAll("?");
  }

  void writeHeaders(BiConsumer<String, String> set) {
    if (retryNanos != Outcome.NEVER) {
      set.accept("Retry-After", Long.toString(Policy.secondsUp(retryNanos)));
    }
    set.accept("Cache-Control", "no-store");
    set.accept("Content-Type", contentType);
    headers.forEach(set);
  }

  byte[] bodyBytes() {
    if (body != null) {
      return body;
    }
    if (problem != null) {
      return Problems.of(problem);
    }
    return violated.size() == 1 && retryNanos != Outcome.NEVER
        ? violated.get(0).policy().problemBody()
        : Problems.quotaExceeded(policies(), retryNanos != Outcome.NEVER);
  }
}
