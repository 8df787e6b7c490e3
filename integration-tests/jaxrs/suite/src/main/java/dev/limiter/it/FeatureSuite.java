package dev.limiter.it;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.limiter.contract.RunningServer;
import dev.limiter.http.HttpLimiter;
import dev.limiter.jaxrs.RateLimitFeature;
import jakarta.ws.rs.core.Application;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Starts and stops applications for a test. */
@Timeout(120)
abstract class FeatureSuite {
  final JaxrsRuntime runtime;
  HttpLimiter limiter;
  RunningServer server;

  FeatureSuite(JaxrsRuntime runtime) {
    this.runtime = runtime;
  }

  /** Builds the limiter, on a clock that stands still, from names and values in turn. */
  final RateLimitFeature feature(String... settings) {
    HttpLimiter.Builder builder =
        HttpLimiter.builder().epochNanos(() -> SECONDS.toNanos(1_800_000_000));
    for (int i = 0; i < settings.length; i += 2) {
      builder.set(settings[i], settings[i + 1]);
    }
    limiter = builder.build();
    return new RateLimitFeature(limiter);
  }

  final void serve(Object... components) throws Exception {
    server = runtime.start(new App(components));
  }

  /** Asserts that a path admits so many requests, and no more. */
  final void assertAdmits(int requests, String path) {
    List<Integer> expected = new ArrayList<>(Collections.nCopies(requests, 200));
    expected.add(429);
    assertThat(server.get(path).statuses(requests + 1)).as(path).isEqualTo(expected);
  }

  final void assertStartUpFails(Application application, String... fragments) {
    assertThatThrownBy(() -> server = runtime.start(application))
        .rootCause()
        .hasMessageContainingAll(fragments);
  }

  @AfterEach
  protected final void stop() {
    if (server != null) {
      server.close();
      server = null;
    }
    if (limiter != null) {
      limiter.close();
    }
  }
}
