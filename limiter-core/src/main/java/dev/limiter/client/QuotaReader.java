package dev.limiter.client;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.limiter.client.StructuredField.Member;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the quotas that a response reports, in every dialect. It skips what is malformed. */
final class QuotaReader {
  static final int MAX_QUOTAS = 8;

  /** A reset that is missing, past or rounded down to 0 must not mean "ask again at once". */
  private static final long DEFAULT_RESET_NANOS = SECONDS.toNanos(1);

  /** On every plan, Shopify's bucket drains from full in this time. */
  private static final long SHOPIFY_DRAIN_NANOS = SECONDS.toNanos(20);

  private static final Pattern COUNT = Pattern.compile("(\\d{1,15})(?:\\.\\d*+)?");
  private static final Pattern USED_OF_CAPACITY = Pattern.compile("(\\d{1,9}) ?/ ?([1-9]\\d{0,8})");

  private record FieldNames(String resource, String limit, String remaining, String reset) {
    FieldNames(String prefix) {
      this(prefix + "Resource", prefix + "Limit", prefix + "Remaining", prefix + "Reset");
    }
  }

  private static final FieldNames DRAFT_6 = new FieldNames("RateLimit-");
  private static final FieldNames X_RATELIMIT = new FieldNames("X-RateLimit-");

  private final ResponseHeaders headers;
  private final HeaderTimes times;
  private final List<QuotaReport> reports = new ArrayList<>();

  private QuotaReader(ResponseHeaders headers, HeaderTimes times) {
    this.headers = headers;
    this.times = times;
  }

  static List<QuotaReport> read(ResponseHeaders headers, HeaderTimes times) {
    QuotaReader reader = new QuotaReader(headers, times);
    boolean cached = count(headers.first("Age")) > 0;
    if (!cached) {
      reader.readRateLimit();
      // The older dialects repeat the newer, and less exactly.
      reader.readSeparateFields(DRAFT_6);
      reader.readSeparateFields(X_RATELIMIT);
      reader.readShopify();
    }
    reader.reports.sort(Comparator.comparingLong(QuotaReport::remaining));
    return reader.reports.subList(0, Math.min(reader.reports.size(), MAX_QUOTAS));
  }

  private void readRateLimit() {
    List<String> lines = headers.all("RateLimit");
    if (lines.isEmpty()) {
      return;
    }
    Map<String, Map<String, String>> policies = new HashMap<>();
    for (Member policy : StructuredField.parse(headers.all("RateLimit-Policy"))) {
      policies.put(policy.name(), policy.parameters());
    }
    Map<String, String> draft7 = new HashMap<>();
    for (Member member : StructuredField.parse(lines)) {
      String value = member.value();
      if (value != null) {
        draft7.put(member.name(), value);
      } else {
        readItem(member, policies.getOrDefault(member.name(), Map.of()));
      }
    }
    add("", count(draft7.get("limit")), count(draft7.get("remaining")), draft7.get("reset"));
  }

  /** Drafts 8 to 11 say {@code r} and {@code t}; draft 12 says {@code a} and {@code w}. */
  private void readItem(Member item, Map<String, String> policy) {
    Map<String, String> status = item.parameters();
    long units = count(status.getOrDefault("a", status.get("r")));
    long cost = Math.max(1, count(status.get("c")));
    if (units >= 0 && policy.getOrDefault("qu", "\"requests\"").equals("\"requests\"")) {
      String reset = status.getOrDefault("w", status.getOrDefault("t", policy.get("w")));
      add(item.name(), count(policy.get("q")) / cost, units / cost, reset);
    }
  }

  private void readSeparateFields(FieldNames names) {
    long remaining = reports.isEmpty() ? count(headers.first(names.remaining)) : -1;
    if (remaining >= 0) {
      add(
          requireNonNullElse(headers.first(names.resource), ""),
          count(headers.first(names.limit)),
          remaining,
          headers.first(names.reset));
    }
  }

  private void readShopify() {
    String name = "X-Shopify-Shop-Api-Call-Limit";
    String level = headers.first(name);
    Matcher parts = level == null ? null : USED_OF_CAPACITY.matcher(level);
    if (parts != null && parts.matches()) {
      long capacity = Long.parseLong(parts.group(2));
      long remaining = Math.max(0, capacity - Long.parseLong(parts.group(1)));
      reports.add(new QuotaReport(name, capacity, remaining, SHOPIFY_DRAIN_NANOS / capacity, true));
    }
  }

  private void add(String name, long size, long remaining, @Nullable String reset) {
    if (remaining >= 0) {
      long resetNanos = times.resetNanos(reset);
      reports.add(
          new QuotaReport(
              name,
              Math.max(0, size),
              remaining,
              resetNanos > 0 ? resetNanos : DEFAULT_RESET_NANOS,
              false));
    }
  }

  /** Returns -1 unless the text is a number from zero up. */
  private static long count(@Nullable String text) {
    Matcher number = text == null ? null : COUNT.matcher(text);
    return number != null && number.matches() ? Long.parseLong(number.group(1)) : -1;
  }
}
