package dev.limiter.internal.http;

import dev.limiter.internal.Text;
import dev.limiter.spi.Outcome;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;

/** The value of the {@code headers} setting: which headers tell a client about its quota. */
record QuotaHeaders(boolean ietf, boolean xRateLimit) {
  static final QuotaHeaders IETF = new QuotaHeaders(true, false);

  /** One limit's state after a request. */
  record Item(Policy policy, Outcome outcome) {}

  static QuotaHeaders parse(String list) {
    List<String> styles =
        Text.items(list).stream()
            .map(style -> Section.oneOf(style, List.of("ietf", "x-ratelimit", "none")))
            .toList();
    if (styles.isEmpty() || (styles.contains("none") && styles.size() > 1)) {
      throw new IllegalArgumentException("give any of ietf and x-ratelimit, or else none");
    }
    return new QuotaHeaders(styles.contains("ietf"), styles.contains("x-ratelimit"));
  }

  void write(
      Policy policy, Outcome outcome, LongSupplier epochNanos, BiConsumer<String, String> set) {
    if (ietf) {
      writeIetf(policy.description, policy.status(outcome), set);
    }
    if (xRateLimit) {
      writeXRateLimit(outcome, epochNanos, set);
    }
  }

  void write(List<Item> items, LongSupplier epochNanos, BiConsumer<String, String> set) {
    if (items.isEmpty()) {
      return;
    }
    StringJoiner descriptions = new StringJoiner(", ");
    StringJoiner statuses = new StringJoiner(", ");
    Outcome tightest = items.get(0).outcome;
    for (Item item : items) {
      if (ietf) {
        descriptions.add(item.policy.description);
        statuses.add(item.policy.status(item.outcome));
      }
      tightest =
          Outcome.TIGHTEST_FIRST.compare(item.outcome, tightest) < 0 ? item.outcome : tightest;
    }
    if (ietf) {
      writeIetf(descriptions.toString(), statuses.toString(), set);
    }
    if (xRateLimit) {
      writeXRateLimit(tightest, epochNanos, set);
    }
  }

  /** Adds an item. A header must not name a policy twice, so the tighter of two stands. */
  static void add(List<Item> items, Item added) {
    for (int i = 0; i < items.size(); i++) {
      Item item = items.get(i);
      if (item.policy.name.equalsIgnoreCase(added.policy.name)) {
        items.set(
            i, Outcome.TIGHTEST_FIRST.compare(added.outcome, item.outcome) < 0 ? added : item);
        return;
      }
    }
    items.add(added);
  }

  private static void writeIetf(
      String descriptions, String statuses, BiConsumer<String, String> set) {
    set.accept("RateLimit-Policy", descriptions);
    set.accept("RateLimit", statuses);
  }

  private static void writeXRateLimit(
      Outcome outcome, LongSupplier epochNanos, BiConsumer<String, String> set) {
    long resetSeconds = Policy.secondsUp(epochNanos.getAsLong() + Policy.resetNanos(outcome));
    set.accept("X-RateLimit-Limit", Long.toString(outcome.allowance().capacity()));
    set.accept("X-RateLimit-Remaining", Long.toString(outcome.remaining()));
    set.accept("X-RateLimit-Reset", Long.toString(resetSeconds));
  }
}
