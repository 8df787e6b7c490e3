package dev.limiter.internal.http;

import dev.limiter.spi.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What an adapter must do with one request.
 *
 * <p>Call {@link #writeHeaders} first. If the request is not {@link #allowed}, answer with {@link
 * #status} and {@link #body}. Otherwise pass it on, and if {@link #awaitsStatus} is true, call
 * {@link #complete} when the response's status is known.
 */
public final class Verdict {
  private static final String ATTRIBUTE = "dev.limiter.verdict";

  /** For requests that nothing limits. */
  static final Verdict UNLIMITED = new Verdict(null, null, QuotaHeaders.IETF, () -> 0);

  final @Nullable Claim claims;

  /** The verdict of an earlier filter or adapter on the same request. */
  private final @Nullable Verdict earlier;

  private final QuotaHeaders headers;
  private final LongSupplier epochNanos;
  private @Nullable RefusalResponse refusal;

  Verdict(
      @Nullable Claim claims,
      @Nullable Verdict earlier,
      QuotaHeaders headers,
      LongSupplier epochNanos) {
    this.claims = claims;
    this.earlier = earlier;
    this.headers = headers;
    this.epochNanos = epochNanos;
  }

  /**
   * Returns the latest verdict on a request, so that an adapter can write its headers again where
   * the server has dropped them. For a request that was not counted, it allows and has no headers.
   */
  public static Verdict latest(ServerRequest request) {
    return request.attribute(ATTRIBUTE) instanceof Verdict verdict ? verdict : UNLIMITED;
  }

  /** Returns whether the request may go on to the application. */
  public boolean allowed() {
    return refusal == null;
  }

  /**
   * Gives each response header to a function that sets it, replacing any earlier value. They cover
   * every check of this request so far.
   */
  public void writeHeaders(BiConsumer<String, String> setHeader) {
    Claim only = earlier == null && claims != null && claims.next == null ? claims : null;
    if (only != null && only.outcomes.size() == 1) {
      if (isShown(only, 0)) {
        headers.write(only.policies[0], only.outcomes.get(0), epochNanos, setHeader);
      }
    } else {
      headers.write(items(), epochNanos, setHeader);
    }
    if (refusal != null) {
      refusal.writeHeaders(setHeader);
    }
  }

  private List<QuotaHeaders.Item> items() {
    List<QuotaHeaders.Item> items = earlier == null ? new ArrayList<>(4) : earlier.items();
    for (Claim claim = claims; claim != null; claim = claim.next) {
      for (int i = 0; i < claim.outcomes.size(); i++) {
        if (isShown(claim, i)) {
          QuotaHeaders.add(items, new QuotaHeaders.Item(claim.policies[i], claim.outcomes.get(i)));
        }
      }
    }
    return items;
  }

  /** Nothing is known of a quota while its store is down. */
  private static boolean isShown(Claim claim, int index) {
    Outcome.Status status = claim.outcomes.get(index).status();
    return status == Outcome.Status.FITS || status == Outcome.Status.EXCEEDS;
  }

  /** Returns the status of a refusal. */
  public int status() {
    return refusal().status();
  }

  /** Returns the body of a refusal. The array is shared, so do not change it. */
  public byte[] body() {
    return refusal().bodyBytes();
  }

  private RefusalResponse refusal() {
    if (refusal == null) {
      throw new IllegalStateException("The request was allowed");
    }
    return refusal;
  }

  /** Returns whether a rule counts only some statuses, so that {@link #complete} must be called. */
  public boolean awaitsStatus() {
    for (Claim claim = claims; claim != null; claim = claim.next) {
      if (claim.charged && claim.quota.countedStatuses != null) {
        return true;
      }
    }
    return false;
  }

  /** Refunds the rules that do not count this status. An unhandled exception is a 500. */
  public void complete(int status) {
    for (Claim claim = claims; claim != null; claim = claim.next) {
      Statuses counted = claim.quota.countedStatuses;
      if (counted != null && !counted.contains(status)) {
        claim.refund();
      }
    }
  }

  void attachTo(ServerRequest request) {
    request.setAttribute(ATTRIBUTE, this);
  }

  void refuse(RefusalResponse refusal, boolean refundEarlier) {
    this.refusal = refusal;
    for (Verdict verdict = earlier; refundEarlier && verdict != null; verdict = verdict.earlier) {
      for (Claim claim = verdict.claims; claim != null; claim = claim.next) {
        claim.refund();
      }
    }
  }

  /** Returns what this request has asked of a quota so far. */
  long spentOf(Quota quota) {
    long spent = earlier == null ? 0 : earlier.spentOf(quota);
    for (Claim claim = claims; claim != null; claim = claim.next) {
      spent += claim.quota.isSameAs(quota) ? claim.cost : 0;
    }
    return spent;
  }
}
