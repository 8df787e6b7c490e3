package dev.limiter.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/** Bodies of refusals, in the format of RFC 9457. */
final class Problems {
  static final String CONTENT_TYPE = "application/problem+json";

  private Problems() {}

  static byte[] quotaExceeded(List<String> policies, boolean retryHelps) {
    String detail =
        retryHelps
            ? "The rate limit is used up. Retry-After says how many seconds to wait."
            : "This request costs more than the whole rate limit.";
    return ("{\"type\":\"https://iana.org/assignments/http-problem-types#quota-exceeded\","
            + members(429, "Too Many Requests", detail)
            + ",\"violated-policies\":[\""
            + String.join("\",\"", policies)
            + "\"]}")
        .getBytes(UTF_8);
  }

  static byte[] of(Unacceptable problem) {
    return ("{" + members(problem.status, problem.title, problem.detail) + "}").getBytes(UTF_8);
  }

  private static String members(int status, String title, String detail) {
    return "\"title\":\"" + title + "\",\"status\":" + status + ",\"detail\":\"" + detail + "\"";
  }
}
