package dev.limiter.benchmarks;

import dev.limiter.http.HttpLimiter;
import dev.limiter.servlet.RateLimitFilter;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The filter on inputs that are far from the common case. */
@State(Scope.Benchmark)
public class HardInputBenchmark {
  private static final String QUERY =
      "q=red%20shoes&page=3&size=50&sort=price&order=asc&fields=id%2Cname%2Cprice&lang=en&region=eu";

  @Param("plain")
  public String input;

  private HttpLimiter limiter;
  private Filter filter;
  private String[] sequence;
  private BiConsumer<StubExchange, String> prepare;

  @Setup
  public void setUp() {
    HttpLimiter.Builder builder = HttpLimiter.builder().set("limit", FilterBenchmark.UNREACHED);
    String[] clients = Keys.addresses(100_000);
    prepare = (exchange, client) -> exchange.peer = client;
    switch (input) {
      case "plain" -> {}
      case "API keys" -> byApiKey(builder);
      case "1 KB keys" -> {
        byApiKey(builder);
        Arrays.setAll(clients, i -> "x".repeat(1000) + clients[i]);
      }
      case "1,000 plans" -> {
        builder.set("key", "header:X-Api-Key").set("plan-from", "header:X-Plan");
        String[] plans = IntStream.range(0, 1000).mapToObj(i -> "plan" + i).toArray(String[]::new);
        IntStream.range(0, 1000)
            .forEach(i -> builder.set("plan." + plans[i], (2_000_000_000L + i) + "/min"));
        prepare =
            (exchange, client) -> {
              exchange.apiKey = client;
              exchange.plan = plans[Math.floorMod(client.hashCode(), plans.length)];
            };
      }
      case "IPv6 behind three proxies" -> {
        builder.set("trusted-proxies", "private");
        Arrays.setAll(
            clients,
            i -> "2001:db8:%x:%x:a1b2:c3d4:e5f6:789, fd00::7, 10.1.2.3".formatted(i >> 8, i & 255));
        prepare =
            (exchange, hops) -> {
              exchange.peer = "10.0.0.1";
              exchange.forwardedFor = hops;
            };
      }
      case "a global limit too" ->
          builder.set("rule.all.limit", FilterBenchmark.UNREACHED).set("rule.all.key", "global");
      case "an encoded path" -> {
        builder.set("path", "/api/*");
        prepare =
            (exchange, client) -> {
              exchange.peer = client;
              exchange.path = "/api/caf%C3%A9/";
              exchange.routedPath = "/api/café/";
            };
      }
      case "two limits on one key" -> builder.set("rule.day.limit", "2_000_000_000/day");
      case "a key in a long query" -> {
        builder.set("key", "query:api_key");
        Arrays.setAll(clients, i -> QUERY + "&api_key=" + clients[i]);
        prepare = (exchange, query) -> exchange.query = query;
      }
      case "a rule for POST" -> {
        builder.set("rule.writes.limit", "10/min").set("rule.writes.method", "POST");
        prepare =
            (exchange, client) -> {
              exchange.peer = client;
              exchange.query = QUERY;
            };
      }
      case "every charge refunded" -> builder.set("count-statuses", "401");
      case "a dry run" -> builder.set("dry-run", "true");
      case "wait set" -> builder.set("wait", "1s");
      default -> throw new IllegalArgumentException(input);
    }
    limiter = builder.build();
    filter = new RateLimitFilter(limiter);
    sequence = Keys.skewed(clients);
  }

  private void byApiKey(HttpLimiter.Builder builder) {
    builder.set("key", "header:X-Api-Key");
    prepare = (exchange, client) -> exchange.apiKey = client;
  }

  @TearDown
  public void tearDown() {
    limiter.close();
  }

  @Benchmark
  public void request(Keys.Cursor cursor, StubExchange exchange)
      throws IOException, ServletException {
    prepare.accept(exchange, cursor.next(sequence));
    exchange.runThrough(filter);
  }
}
