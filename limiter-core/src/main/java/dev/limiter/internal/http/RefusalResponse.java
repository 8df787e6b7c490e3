package dev.limiter.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.limiter.http.Refusal;
import dev.limiter.http.RequestView;
import dev.limiter.spi.Outcome;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds a refusal, and writes it. */
final class RefusalResponse implements Refusal {
  private static final Pattern UNSAFE_IN_HEADER = Pattern.compile("[^ -~]");

  private final ServerRequest request;
  private final List<Policy> violated;
  private final @Nullable Unacceptable problem;
  private final long retryNanos;
  private int status;
  private String contentType = Problems.CONTENT_TYPE;
  private byte @Nullable [] body;
  private Map<String, String> headers = Map.of();

  /** {@code problem} is null if the claims' outcomes are the cause. */
  RefusalResponse(ServerRequest request, @Nullable Claim claims, @Nullable Unacceptable problem) {
    List<Policy> refusing = List.of();
    long longestNanos = 1;
    for (Claim claim = claims; claim != null; claim = claim.next) {
      for (int i = 0; i < claim.outcomes.size(); i++) {
        Outcome outcome = claim.outcomes.get(i);
        if (!outcome.allows()) {
          refusing = with(refusing, claim.policies[i]);
          longestNanos = Math.max(longestNanos, outcome.waitNanos());
        }
        if (outcome.status() == Outcome.Status.UNAVAILABLE) {
          problem = Unacceptable.unavailable("The rate limiter cannot reach its store.");
        }
      }
    }
    this.request = request;
    this.violated = refusing;
    this.problem = problem;
    this.status = problem == null ? 429 : problem.status;
    this.retryNanos = refusing.isEmpty() ? Outcome.NEVER : longestNanos;
  }

  private static List<Policy> with(List<Policy> policies, Policy added) {
    return policies.isEmpty()
        ? added.alone
        : Stream.concat(policies.stream(), Stream.of(added)).toList();
  }

  @Override
  public RequestView request() {
    return request;
  }

  @Override
  public List<String> rules() {
    return violated.stream().map(policy -> policy.rule).distinct().toList();
  }

  @Override
  public Duration retryAfter() {
    return Duration.ofNanos(retryNanos);
  }

  @Override
  public int status() {
    return status;
  }

  @Override
  public Refusal status(int status) {
    if (status < 200 || status > 599) {
      throw new IllegalArgumentException("Not a status: " + status);
    }
    this.status = status;
    return this;
  }

  @Override
  public Refusal header(String name, String value) {
    headers = new LinkedHashMap<>(headers);
    headers.put(ClientAddresses.headerName(name), printable(value));
    return this;
  }

  @Override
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
    if (!headers.isEmpty()) {
      headers.forEach(set);
    }
  }

  byte[] bodyBytes() {
    if (body != null) {
      return body;
    }
    if (problem != null) {
      return Problems.of(problem);
    }
    return violated.size() == 1 && retryNanos != Outcome.NEVER
        ? violated.get(0).problemBody()
        : Problems.quotaExceeded(
            violated.stream().map(policy -> policy.name).toList(), retryNanos != Outcome.NEVER);
  }
}
