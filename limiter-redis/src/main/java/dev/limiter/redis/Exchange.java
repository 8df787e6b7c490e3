package dev.limiter.redis;

import static java.util.Objects.requireNonNull;

import dev.limiter.redis.Request.Answer;
import dev.limiter.redis.Request.Step;
import dev.limiter.redis.Request.Verb;
import dev.limiter.spi.Allowance;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests about keys, each with the keys' unreported permits, and keeps what the answers
 * show.
 */
final class Exchange {
  /**
   * One key's part in a request.
   *
   * @param receipt for a refund, where it belongs
   */
  record Part(KeyState state, Allowance allowance, long cost, long receipt) {}

  private final Backend backend;
  private final Membership membership;
  private final Fallback fallback;
  private final LongSupplier clock;

  /** Keeps a request from overtaking the one that carries its key's earlier permits. */
  private final Object departures = new Object();

  Exchange(Backend backend, Membership membership, Fallback fallback, LongSupplier clock) {
    this.backend = backend;
    this.membership = membership;
    this.fallback = fallback;
    this.clock = clock;
  }

  CompletableFuture<List<Answer>> send(Verb verb, List<Part> parts) {
    Credit.Flight[] flights = new Credit.Flight[parts.size()];
    Step[] steps = new Step[parts.size()];
    Request request = new Request(verb, Arrays.asList(steps));
    long nowNanos = clock.getAsLong();
    synchronized (departures) {
      for (int i = 0; i < steps.length; i++) {
        Part part = parts.get(i);
        flights[i] = depart(verb, part, nowNanos);
        long extra = verb == Verb.REFUND ? part.receipt : flights[i].reported();
        steps[i] = new Step(part.state.key, part.allowance, part.cost, extra);
      }
      backend.enqueue(request);
    }
    CompletableFuture<List<Answer>> landed =
        request.answers.whenComplete((answers, failure) -> land(parts, flights, answers, failure));
    backend.flush();
    return landed;
  }

  private Credit.Flight depart(Verb verb, Part part, long nowNanos) {
    KeyState state = part.state;
    long credit = membership.credit(part.allowance, nowNanos);
    if (verb == Verb.REFUND) {
      return new Credit.Flight(null, 0, credit, nowNanos); // The receipt takes the report's place.
    }
    synchronized (state) {
      long owed = state.owes ? fallback.owed(state) : 0;
      state.owes = false;
      Credit.Flight flight =
          state.credit.depart(
              part.allowance, owed, verb == Verb.CHARGE ? part.cost : 0, credit, nowNanos);
      if (owed > 0 && part.allowance.kind() == Allowance.Kind.SLIDING) {
        state.outageReport = flight.report();
        state.outagePermits = owed;
      } else {
        takeBackExpired(state);
      }
      return flight;
    }
  }

  /**
   * Redis records an outage's permits all at the time of their report, so they would count for a
   * whole window more, and lock out a client who never passed its limit. The node knows when they
   * really expire, and takes those back ahead of each later request.
   */
  private void takeBackExpired(KeyState state) {
    Credit.Report report = state.outageReport;
    if (report == null || !report.receipt.isDone()) {
      return;
    }
    long expired = state.outagePermits - fallback.owed(state);
    if (expired > 0) {
      state.outagePermits -= expired;
      state.outageReport = state.outagePermits > 0 ? report : null;
      backend.enqueue(
          new Request(
              Verb.REFUND,
              List.of(new Step(state.key, state.allowance, expired, report.receipt.join()))));
    }
  }

  private static void land(
      List<Part> parts,
      Credit.Flight[] flights,
      @Nullable List<Answer> answers,
      @Nullable Throwable failure) {
    for (int i = 0; i < flights.length; i++) {
      KeyState state = parts.get(i).state;
      synchronized (state) {
        if (answers != null) {
          state.credit.land(flights[i], answers.get(i));
        } else {
          state.credit.crash(flights[i], Request.Failure.mayHaveRun(requireNonNull(failure)));
        }
      }
      Credit.Report report = flights[i].report();
      if (answers != null && report != null) {
        report.receipt.complete(answers.get(i).reportReceipt());
      }
    }
  }
}
