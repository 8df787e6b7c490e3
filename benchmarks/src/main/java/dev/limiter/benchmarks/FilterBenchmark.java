package dev.limiter.benchmarks;

import dev.limiter.Limit;
import dev.limiter.http.HttpLimiter;
import dev.limiter.servlet.RateLimitFilter;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletException;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A whole request through a filter, with a chain that does nothing. */
@State(Scope.Benchmark)
public class FilterBenchmark {
  static final String UNREACHED = "2_000_000_000/min";
  private static final String PROXY = "10.0.0.1";

  @Param("limiter")
  public String subject;

  @Param("100000")
  public int keys;

  /** One rule covers every path. Of more, each has its own path, and one matches. */
  @Param("1")
  public int rules;

  @Param("false")
  public boolean proxied;

  @Param("admitted")
  public String outcome;

  private HttpLimiter limiter;
  private Filter filter;
  private String[] sequence;

  @Setup
  public void setUp() {
    String limit = outcome.equals("refused") ? "1/day" : UNREACHED;
    HttpLimiter.Builder builder =
        HttpLimiter.builder().set("trusted-proxies", proxied ? "10.0.0.0/8" : "");
    builder.set("limit", limit);
    for (int i = 0; i < rules && rules > 1; i++) {
      String rule = i == 0 ? "" : "rule.r" + i + ".";
      builder.set(rule + "path", "/api/orders" + (i == 0 ? "" : i) + (i % 2 == 0 ? "/*" : ""));
      if (i > 0) {
        builder.set(rule + "limit", limit);
      }
    }
    limiter = builder.build();
    filter =
        subject.equals("limiter")
            ? new RateLimitFilter(limiter)
            : new Bucket4jFilter(Limit.parse(limit), proxied ? PROXY : null);
    sequence = Keys.skewed(Keys.addresses(keys));
  }

  @TearDown
  public void tearDown() {
    limiter.close();
  }

  @Benchmark
  public void request(Keys.Cursor cursor, StubExchange exchange)
      throws IOException, ServletException {
    String client = cursor.next(sequence);
    exchange.path = "/api/orders/42";
    exchange.peer = proxied ? PROXY : client;
    exchange.forwardedFor = proxied ? client : null;
    exchange.runThrough(filter);
  }
}
