package dev.limiter.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.testing.FakeClock;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ResponseTest extends HttpFixture {
  @Test
  void countedResponsesCarryTheQuotaAndARefusalExplainsItself() {
    start("limit=2/min");
    assertThat(send(get("/")).headers())
        .isEqualTo(
            Map.of(
                "RateLimit-Policy",
                "\"default\";q=2;w=60",
                "RateLimit",
                "\"default\";r=1;t=60;a=1;w=60"));
    send(get("/"));
    clock.advanceMillis(10_001);
    Answer refusal = send(get("/"));
    assertThat(refusal.status()).isEqualTo(429);
    assertThat(refusal.headers())
        .containsEntry("RateLimit", "\"default\";r=0;t=50;a=0;w=50")
        .containsEntry("Retry-After", "50")
        .containsEntry("Content-Type", "application/problem+json");
    assertThat(refusal.body())
        .startsWith("{\"type\":\"https://iana.org/assignments/http-problem-types#quota-exceeded\",")
        .contains("\"status\":429")
        .endsWith("\"violated-policies\":[\"default\"]}");
  }

  @Test
  void severalLimitsGetAnItemEachAndTheLegacyHeadersShowTheTightest() {
    start("rule.login.limit=5/500ms, 2/day", "headers=IETF, X-RateLimit");
    assertThat(send(get("/")).headers())
        .containsEntry("RateLimit-Policy", "\"login-500ms\";q=5;w=1, \"login-day\";q=2;w=86400")
        .containsEntry("X-RateLimit-Limit", "2")
        .containsEntry("X-RateLimit-Remaining", "1")
        .containsEntry(
            "X-RateLimit-Reset", String.valueOf(FakeClock.START_NANOS / 1_000_000_000 + 86_400));
  }

  @Test
  void withoutQuotaHeadersARefusalStillSaysWhenToRetry() {
    start("limit=1/min", "headers=none");
    assertThat(send(get("/")).headers()).isEmpty();
    assertThat(send(get("/")).headers())
        .containsOnlyKeys("Retry-After", "Cache-Control", "Content-Type");
  }

  @Test
  void aCostAboveOnePlanPromisesNoWait() {
    start("limit=5/min", "cost=10", "plan-from=header:Plan", "plan.pro=50/min");
    Answer refusal = send(get("/"));
    assertThat(refusal.headers()).doesNotContainKey("Retry-After");
    assertThat(refusal.body()).contains("costs more than");
  }

  @Test
  void aRefusalWriterReplacesTheResponseAndCannotInjectHeaders() {
    start(
        builder("limit=1/min")
            .refusalWriter(
                refusal ->
                    refusal
                        .status(503)
                        .header("X-Echo", refusal.request().header("Name"))
                        .body("text/plain", refusal.rules() + " " + refusal.retryAfter())));
    send(get("/"));
    Answer refusal = send(get("/").with("Name", "a\r\nb: c"));
    assertThat(refusal.status()).isEqualTo(503);
    assertThat(refusal.body()).isEqualTo("[default] PT1M");
    assertThat(refusal.headers())
        .containsEntry("X-Echo", "a??b: c")
        .containsEntry("Retry-After", "60");
    assertThat(send(get("/")).status()).as("the writer throws on a missing header").isEqualTo(429);
    assertThat(log.linesWith("refusal writer failed")).hasSize(1);
  }
}
