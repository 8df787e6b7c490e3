package dev.limiter.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.http.HttpLimiter;
import dev.limiter.internal.http.Endpoint;
import dev.limiter.internal.http.Engine;
import dev.limiter.testing.FakeRequest;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LimiterMetricsTest {
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final HttpLimiter limiter = HttpLimiter.builder().set("rule.api.limit", "2/h").build();

  @AfterEach
  void close() {
    limiter.close();
  }

  private double requests(String rule, String outcome) {
    return registry
        .get("limiter.requests")
        .tags("rule", rule, "outcome", outcome)
        .functionCounter()
        .count();
  }

  @Test
  void metersFollowTheRulesAndNotTheKeys() {
    new LimiterMetrics(limiter).bindTo(registry);
    System.gc();
    for (int i = 0; i < 300; i++) {
      Engine.of(limiter).check(FakeRequest.get("/").from("192.0.2." + i % 100), Endpoint.NONE);
    }
    assertThat(requests("api", "admitted")).isEqualTo(200);
    assertThat(requests("api", "refused")).isEqualTo(100);
    assertThat(registry.get("limiter.keys").gauge().value()).isEqualTo(100);
    assertThat(registry.get("limiter.store.latency").functionTimer().count()).isZero();
    assertThat(registry.getMeters()).hasSize(8);
  }

  @Test
  void aLimiterThatReplacesAClosedOneTakesOverItsMeters() {
    new LimiterMetrics(limiter).bindTo(registry);
    limiter.close();
    assertThat(registry.getMeters()).isEmpty();
    try (HttpLimiter next = HttpLimiter.builder().set("rule.api.limit", "2/h").build()) {
      new LimiterMetrics(next).bindTo(registry);
      Engine.of(next).check(FakeRequest.get("/"), Endpoint.NONE);
      assertThat(requests("api", "admitted")).isEqualTo(1);
    }
  }

  @Test
  void aRuleThatAppearsLaterIsBoundToo() {
    new LimiterMetrics(limiter, "application", "shop").bindTo(registry);
    Engine.of(limiter)
        .check(FakeRequest.get("/"), Engine.of(limiter).declare("late", "1/h", "ip", 1));
    assertThat(requests("late", "admitted")).isEqualTo(1);
    assertThat(registry.getMeters())
        .hasSize(16)
        .allMatch(meter -> "shop".equals(meter.getId().getTag("application")));
  }
}
