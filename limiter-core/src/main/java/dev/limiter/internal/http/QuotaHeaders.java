package dev.limiter.internal.http;

import dev.limiter.internal.Text;
import dev.limiter.spi.Outcome;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/** The value of the {@code headers} setting: which headers tell a client about its quota. */
record QuotaHeaders(boolean ietf, boolean xRateLimit) {
  static final QuotaHeaders IETF = new QuotaHeaders(true, false);

  private static final Comparator<Item> TIGHTEST_FIRST =
      Comparator.comparing(Item::outcome, Outcome.TIGHTEST_FIRST);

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
    if (ietf) {
      writeIetf(descriptions(items), StatusItem.formatAll(items), set);
    }
    if (xRateLimit) {
      Outcome tightest = Collections.min(items, TIGHTEST_FIRST).outcome;
      writeXRateLimit(tightest, epochNanos, set);
    }
  }

  private static String descriptions(List<Item> items) {
    Policy first = items.get(0).policy;
    return items.size() == 2
        ? first.description + ", " + items.get(1).policy.description
        : items.stream().map(item -> item.policy.description).collect(Collectors.joining(", "));
  }

  /** Adds an item. A header must not name a policy twice, so the tighter of two stands. */
  static void add(List<Item> items, Item added) {
    for (int i = 0; i < items.size(); i++) {
      Item item = items.get(i);
      if (item.policy.name.equalsIgnoreCase(added.policy.name)) {
        items.set(i, TIGHTEST_FIRST.compare(added, item) < 0 ? added : item);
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
