package dev.limiter;

import dev.limiter.spi.Allowance;
import dev.limiter.spi.Outcome;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The answer to one request for permits. With several limits, the tightest speaks for them all. */
public final class Decision {
  /** The {@link #retryAfter()} of a cost that is above the limit, so that no wait can help. */
  public static final Duration NEVER = Duration.ofNanos(Outcome.NEVER);

  // An Outcome's fields, held inline so that a decision on one limit is one allocation.
  private final Allowance allowance;
  private final Outcome.Status status;
  private final long cost;
  private final long remaining;
  private final long waitNanos;
  private final long receipt;
  private final @Nullable Object issuer;

  private @Nullable List<Outcome> parts;
  private boolean nothingToRefund;

  Decision(
      Allowance allowance,
      Outcome.Status status,
      long cost,
      long remaining,
      long waitNanos,
      long receipt,
      @Nullable Object issuer) {
    this.allowance = allowance;
    this.status = status;
    this.cost = cost;
    this.remaining = remaining;
    this.waitNanos = waitNanos;
    this.receipt = receipt;
    this.issuer = issuer;
  }

  static Decision ofCharge(List<Outcome> outcomes) {
    Decision decision = summary(outcomes);
    decision.parts = outcomes;
    return decision;
  }

  static Decision ofPeek(List<Outcome> outcomes) {
    Decision decision = summary(outcomes);
    decision.nothingToRefund = true;
    return decision;
  }

  private static Decision summary(List<Outcome> outcomes) {
    Outcome tightest = Collections.min(outcomes, Outcome.TIGHTEST_FIRST);
    long remaining = tightest.remaining();
    for (Outcome outcome : outcomes) {
      remaining = Math.min(remaining, outcome.remaining());
    }
    return tightest.withRemaining(remaining).as(Decision::new);
  }

  /** Returns whether the permits were granted. */
  public boolean allowed() {
    return status.allows();
  }

  /** Returns how many more permits could be taken now. */
  public long remaining() {
    return remaining;
  }

  /**
   * Returns the shortest wait after which the same request is admitted, if nothing else is charged:
   * zero if it was allowed, and {@link #NEVER} if its cost is above the limit.
   */
  public Duration retryAfter() {
    return allowed() ? Duration.ZERO : Duration.ofNanos(waitNanos);
  }

  /** Returns the limit that refused, or else the one with the least remaining. */
  public Limit limit() {
    return allowance.limit();
  }

  Allowance allowance() {
    return allowance;
  }

  /** Returns what was charged, limit by limit, to the first caller alone. */
  synchronized List<Outcome> takeReceipts() {
    if (nothingToRefund || !allowed()) {
      return List.of();
    }
    nothingToRefund = true;
    return parts != null
        ? parts
        : List.of(new Outcome(allowance, status, cost, remaining, waitNanos, receipt, issuer));
  }

  @Override
  public String toString() {
    if (allowed()) {
      return "allowed, " + remaining + " remaining of " + limit();
    }
    String retry = waitNanos == Outcome.NEVER ? "the cost is above it" : "retry in " + retryAfter();
    return "refused by " + limit() + ", " + retry;
  }
}
