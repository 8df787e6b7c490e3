package dev.limiter.benchmarks;

import dev.limiter.client.Pacer;
import dev.limiter.http.HttpLimiter;
import dev.limiter.servlet.RateLimitFilter;
import jakarta.servlet.Filter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** The same limit through each interface, with the server stubbed out. */
@State(Scope.Thread)
public class AdapterBenchmark {
  private interface Call {
    void run() throws Exception;
  }

  private static final String USUAL_HEADERS =
      "Date Server Content-Type Content-Length Content-Encoding Cache-Control ETag Vary"
          + " Strict-Transport-Security X-Content-Type-Options X-Frame-Options X-Request-Id";

  @Param("filter")
  public String adapter;

  @Param("100000")
  public int keys;

  private final StubExchange exchange = new StubExchange();
  private HttpLimiter limiter;
  private String[] sequence;
  private Call call;

  @Setup
  public void setUp(Blackhole sink) throws ReflectiveOperationException {
    exchange.sink = sink;
    HttpLimiter.Builder builder = HttpLimiter.builder();
    limiter =
        (adapter.equals("annotation") ? builder : builder.set("limit", FilterBenchmark.UNREACHED))
            .build();
    sequence = Keys.skewed(Keys.addresses(keys));
    call =
        switch (adapter) {
          case "filter" -> {
            Filter filter = new RateLimitFilter(limiter);
            yield () -> exchange.runThrough(filter);
          }
          case "feature" -> new StubJaxrs(limiter, new StubJaxrs.Plain(), exchange)::run;
          case "annotation" -> new StubJaxrs(limiter, new StubJaxrs.Annotated(), exchange)::run;
          case "handler" -> new StubJetty(limiter, exchange)::run;
          case "pacer with X-RateLimit" ->
              pacing("X-RateLimit-Remaining", "1000000000", "X-RateLimit-Reset", "60");
          case "pacer with RateLimit" ->
              pacing(
                  "RateLimit",
                  "\"api\";r=1000000000;t=60",
                  "RateLimit-Policy",
                  "\"api\";q=2000000000;w=60");
          default -> throw new IllegalArgumentException(adapter);
        };
  }

  /** The quota headers come among a dozen others. */
  private Call pacing(String name, String value, String otherName, String otherValue) {
    Pacer pacer = Pacer.of(FilterBenchmark.UNREACHED + " token-bucket");
    Map<String, List<String>> headers = new HashMap<>();
    for (String usual : USUAL_HEADERS.split(" ", -1)) {
      headers.put(usual, List.of("text"));
    }
    headers.put(name, List.of(value));
    headers.put(otherName, List.of(otherValue));
    return () -> {
      pacer.acquire(exchange.peer);
      pacer.observe(exchange.peer, 200, headers);
    };
  }

  @TearDown
  public void tearDown() {
    limiter.close();
  }

  @Benchmark
  public void request(Keys.Cursor cursor) throws Exception {
    exchange.peer = cursor.next(sequence);
    call.run();
  }
}
