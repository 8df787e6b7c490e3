package dev.limiter.redis;

import dev.limiter.redis.Request.Answer;
import dev.limiter.spi.Allowance;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * This node's view of one key, and the permits that it has let through on its own authority.
 *
 * <p>If Redis's last answer showed room, the node may hold up to min(credit, room) unconfirmed
 * permits. Nothing is reserved, so nothing is stranded. After the last answer that showed room,
 * each node can add only its credit, and the credits sum to half the slack. Sub-windows in Redis
 * take the other half, so no window admits more than the limit plus its slack.
 *
 * <p>Guarded by the monitor of the {@link KeyState} that owns it.
 */
final class Credit {
  /** Permits that go to Redis as one charge, and so share a receipt. */
  static final class Report {
    final long openedNanos;
    long permits;

    /** Completes with the receipt once Redis has recorded the report; never, if that is unknown. */
    final CompletableFuture<Long> receipt = new CompletableFuture<>();

    Report(long openedNanos) {
      this.openedNanos = openedNanos;
    }
  }

  /**
   * What one request to Redis carries for this key.
   *
   * @param asked the permits it asks for, which use up room while their fate is open
   * @param credit the node's credit when it left
   */
  record Flight(@Nullable Report report, long asked, long credit, long sentNanos) {
    long reported() {
      return report == null ? 0 : report.permits;
    }
  }

  // The view is copied out of its answer: a long-lived object that points at a new one makes work
  // for the collector, and its pauses are most of the tail latency.
  private boolean viewed;
  private long viewOrder;
  private long viewUsed;
  private long viewResetNanos;
  private long viewCredit;
  private long viewAskedNanos;

  /** Unsent and in flight alike: a permit is confirmed only by the reply to its own report. */
  private long unconfirmed;

  private long asked;
  private @Nullable Report unsent;

  /** Returns the report that will carry the permits, or null if Redis has to be asked. */
  @Nullable Report tryTake(Allowance allowance, long cost, long credit, long nowNanos) {
    boolean affordable = cost <= Math.min(credit, viewCredit) - unconfirmed;
    return affordable && hasView(allowance, nowNanos) && cost <= remaining(allowance)
        ? add(cost, nowNanos)
        : null;
  }

  private Report add(long permits, long nowNanos) {
    if (unsent == null) {
      unsent = new Report(nowNanos);
    }
    unsent.permits += permits;
    unconfirmed += permits;
    return unsent;
  }

  /** Returns false if the report has left, so that the refund has to follow it to Redis. */
  boolean tryTakeBack(Report report, long cost) {
    if (report != unsent) {
      return false;
    }
    report.permits -= cost;
    unconfirmed -= cost;
    unsent = report.permits == 0 ? null : report;
    return true;
  }

  boolean hasUnsent() {
    return unsent != null;
  }

  /** Reporting at half the credit lets the reply arrive before the rest is spent. */
  boolean shouldReportNow() {
    return unsent != null && unsent.permits == unconfirmed && 2 * unconfirmed >= viewCredit;
  }

  boolean hasView(Allowance allowance, long nowNanos) {
    return viewed && nowNanos - viewAskedNanos < allowance.windowNanos();
  }

  long viewAskedNanos() {
    return viewAskedNanos;
  }

  long remaining(Allowance allowance) {
    return Math.max(0, allowance.capacity() - (viewed ? viewUsed : 0) - unconfirmed - asked);
  }

  /** Returns when {@link #remaining} next grows, as far as the view can tell. */
  long resetNanos(Allowance allowance, long nowNanos) {
    long leftNanos = viewed ? viewResetNanos - (nowNanos - viewAskedNanos) : 0;
    return leftNanos > 0 ? leftNanos : allowance.windowNanos();
  }

  /** Hands a request the unsent permits, and those that the fallback has let through. */
  Flight depart(Allowance allowance, long owed, long cost, long credit, long nowNanos) {
    if (unsent != null && nowNanos - unsent.openedNanos >= allowance.windowNanos()) {
      unconfirmed -= unsent.permits; // An outage has outlasted them.
      unsent = null;
    }
    Report report = owed > 0 ? add(owed, nowNanos) : unsent;
    unsent = null;
    long bounded = Math.min(cost, allowance.capacity());
    asked += bounded;
    return new Flight(report, bounded, credit, nowNanos);
  }

  /** A reply older than the view confirms its permits, but does not replace the view. */
  void land(Flight flight, Answer answer) {
    settle(flight);
    if (!viewed || answer.order() > viewOrder) {
      viewed = true;
      viewOrder = answer.order();
      viewUsed = answer.used();
      viewResetNanos = answer.fits() ? answer.waitNanos() : 0;
      viewCredit = flight.credit;
      viewAskedNanos = flight.sentNanos;
    }
  }

  /** A report whose fate is unknown is not sent again. */
  void crash(Flight flight, boolean mayHaveRun) {
    settle(flight);
    viewed = false;
    if (flight.report != null && !mayHaveRun) {
      add(flight.report.permits, flight.report.openedNanos);
    }
  }

  private void settle(Flight flight) {
    unconfirmed -= flight.reported();
    asked -= flight.asked;
  }
}
