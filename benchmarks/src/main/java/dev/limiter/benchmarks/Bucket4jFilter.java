package dev.limiter.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.limiter.Limit;
import io.github.bucket4j.ConsumptionProbe;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Enumeration;
import org.jspecify.annotations.Nullable;

/** The filter that a team would write by hand: one limit by address, and the same headers. */
final class Bucket4jFilter implements Filter {
  private static final byte[] BODY =
      "{\"title\":\"Too Many Requests\",\"status\":429}".getBytes(UTF_8);

  private final Buckets buckets;
  private final String policy;
  private final @Nullable String proxy;

  Bucket4jFilter(Limit limit, @Nullable String proxy) {
    this.buckets = new Buckets(limit, 1_000_000);
    this.policy = "\"default\";q=" + limit.permits() + ";w=" + limit.window().toSeconds();
    this.proxy = proxy;
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    String client = request.getRemoteAddr();
    if (client.equals(proxy)) {
      // The last line, since some proxies add their own after the client's.
      Enumeration<String> lines = ((HttpServletRequest) request).getHeaders("X-Forwarded-For");
      while (lines.hasMoreElements()) {
        String line = lines.nextElement();
        client = line.substring(line.lastIndexOf(',') + 1).trim();
      }
    }
    ConsumptionProbe probe = buckets.tryConsume(client);
    long left = probe.getRemainingTokens();
    long nanos =
        probe.isConsumed() ? probe.getNanosToWaitForReset() : probe.getNanosToWaitForRefill();
    long seconds = (nanos + 999_999_999) / 1_000_000_000;
    HttpServletResponse http = (HttpServletResponse) response;
    http.setHeader("RateLimit-Policy", policy);
    http.setHeader(
        "RateLimit", "\"default\";r=" + left + ";t=" + seconds + ";a=" + left + ";w=" + seconds);
    if (probe.isConsumed()) {
      chain.doFilter(request, response);
    } else {
      http.setStatus(429);
      http.setHeader("Retry-After", Long.toString(seconds));
      http.setHeader("Content-Type", "application/problem+json");
      http.getOutputStream().write(BODY);
    }
  }
}
