package dev.limiter.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.limiter.http.HttpLimiter;
import dev.limiter.testing.FakeClock;
import dev.limiter.testing.FakeRequest;
import dev.limiter.testing.LogCapture;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** Builds limiters from lines of settings, on a fake clock, and sends them requests. */
abstract class HttpFixture {
  record Answer(int status, Map<String, String> headers, String body, Verdict verdict) {
    static Answer of(Verdict verdict) {
      Map<String, String> headers = new LinkedHashMap<>();
      verdict.writeHeaders(headers::put);
      return verdict.allowed()
          ? new Answer(200, headers, "", verdict)
          : new Answer(verdict.status(), headers, new String(verdict.body(), UTF_8), verdict);
    }

    String quota() {
      return headers.get("RateLimit");
    }
  }

  final FakeClock clock = new FakeClock();
  final LogCapture log = new LogCapture();
  private final List<HttpLimiter> built = new ArrayList<>();
  HttpLimiter limiter;
  Engine engine;

  @AfterEach
  void closeAll() {
    built.forEach(HttpLimiter::close);
    log.close();
  }

  HttpLimiter.Builder builder(String... settings) {
    HttpLimiter.Builder builder = HttpLimiter.builder().epochNanos(clock);
    Setup.of(builder).timer = clock;
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      builder.set(parts[0], parts[1]);
    }
    return builder;
  }

  HttpLimiter start(String... settings) {
    return start(builder(settings));
  }

  HttpLimiter start(HttpLimiter.Builder builder) {
    limiter = builder.build();
    engine = Engine.of(limiter);
    built.add(limiter);
    return limiter;
  }

  Answer send(ServerRequest request) {
    return Answer.of(engine.check(request, Endpoint.NONE));
  }

  List<Integer> statuses(ServerRequest... requests) {
    return Stream.of(requests).map(request -> send(request).status).toList();
  }

  long admitted(int calls, Supplier<ServerRequest> request) {
    return IntStream.range(0, calls).filter(i -> send(request.get()).status == 200).count();
  }

  static FakeRequest get(String target) {
    return FakeRequest.get(target);
  }

  static FakeRequest post(String target) {
    return new FakeRequest("POST", target);
  }

  static FakeRequest withKey(String key) {
    return get("/").with("X-Api-Key", key);
  }
}
