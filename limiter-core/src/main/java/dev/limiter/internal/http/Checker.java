package dev.limiter.internal.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.limiter.http.Refusal;
import dev.limiter.internal.BoundLimit;
import dev.limiter.internal.Text;
import dev.limiter.internal.Throttle;
import dev.limiter.internal.UrlEncoded;
import dev.limiter.internal.WaitingRoom;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Outcome;
import dev.limiter.spi.Store;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Takes a request through its rules: claim, charge, conclude. */
@SuppressWarnings("FutureReturnValueIgnored") // A store's futures never fail.
final class Checker {
  private final Services services;
  private final Store store;
  private final WaitingRoom waitingRoom;
  private final Throttle problemLog = new Throttle(System.nanoTime());

  Checker(Services services) {
    this.services = services;
    this.store = services.store;
    this.waitingRoom = services.waitingRoom;
  }

  Verdict check(ServerRequest request, RuleBook book, Endpoint endpoint) {
    Verdict verdict = prepare(request, book, endpoint);
    Claim claims = verdict.claims;
    if (claims == null) {
      return verdict;
    }
    if (claims.next == null && claims.policies.length == 1 && isPlain(claims.quota)) {
      BoundLimit limit = claims.policies[0].limit;
      Outcome outcome =
          limit.counters().tryAcquire(claims.key, limit.allowance(), claims.cost, Outcome::new);
      return conclude(request, verdict, List.of(outcome), false);
    }
    List<Charge> charges = charges(claims);
    WaitingRoom.Ticket ticket =
        ticket(
            claims, charges, () -> Math.min(book.maxWaitingThreads, request.serverThreads() / 2));
    try {
      List<Outcome> outcomes =
          ticket == null ? charge(charges).join() : waitingRoom.acquire(ticket);
      return conclude(request, verdict, outcomes, ticket != null && ticket.waited());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return refuse(request, verdict, Unacceptable.unavailable("The server is stopping."));
    }
  }

  CompletableFuture<Verdict> checkAsync(ServerRequest request, RuleBook book, Endpoint endpoint) {
    Verdict verdict = prepare(request, book, endpoint);
    if (verdict.claims == null) {
      return completedFuture(verdict);
    }
    List<Charge> charges = charges(verdict.claims);
    WaitingRoom.Ticket ticket = ticket(verdict.claims, charges, () -> book.maxAsyncWaiters);
    if (ticket == null) {
      return charge(charges).thenApply(outcomes -> conclude(request, verdict, outcomes, false));
    }
    CompletableFuture<List<Outcome>> waiting =
        waitingRoom.acquireAsync(ticket, outcomes -> outcomes);
    CompletableFuture<Verdict> result =
        waiting.thenApply(outcomes -> conclude(request, verdict, outcomes, ticket.waited()));
    result.whenComplete((done, cancelled) -> waiting.cancel(false));
    return result;
  }

  boolean needsFormBody(ServerRequest request, RuleBook book, Endpoint endpoint) {
    if (!book.enabled || !UrlEncoded.isForm(request.header("Content-Type"))) {
      return false;
    }
    Claim claim = endpoint.addClaims(book.readsForm ? book.match(request) : null, book);
    while (claim != null && !claim.quota.readsForm) {
      claim = claim.next;
    }
    return claim != null;
  }

  private static boolean isPlain(Quota quota) {
    return !quota.dryRun && quota.maxWaitNanos == 0;
  }

  /** Returns a verdict that holds the claims still to charge. If it holds none, it is final. */
  private Verdict prepare(ServerRequest request, RuleBook book, Endpoint endpoint) {
    Claim claims = book.enabled ? endpoint.addClaims(book.match(request), book) : null;
    RequestFacts facts = new RequestFacts(request, book.addresses);
    if (claims == null || facts.isExempt()) {
      return Verdict.UNLIMITED;
    }
    Verdict latest = Verdict.latest(request);
    Verdict earlier = latest == Verdict.UNLIMITED ? null : latest;
    boolean preflight = facts.isPreflight();
    for (Claim claim = claims; claim != null; claim = claim.next) {
      long spent = earlier == null ? 0 : earlier.spentOf(claim.quota);
      claim.topsUp = spent > 0;
      claim.cost = Math.max(0, claim.cost - spent);
      try {
        if (claim.cost > 0) {
          claim.quota.resolve(claim, facts, preflight && !claim.countsPreflights);
        }
      } catch (Unacceptable problem) {
        log(claim, problem);
        if (!claim.quota.dryRun) {
          Verdict verdict = new Verdict(null, earlier, book.headers, services.epochNanos);
          return refuse(request, verdict, problem);
        }
      }
    }
    return new Verdict(claims, earlier, book.headers, services.epochNanos);
  }

  private void log(Claim claim, Unacceptable problem) {
    if (problem.status >= 500 && problemLog.tryPass(System.nanoTime())) {
      Engine.LOG.log(Level.ERROR, "Rule " + Text.quote(claim.quota.name) + ": " + problem.detail);
    }
  }

  private static List<Charge> charges(Claim claims) {
    List<Charge> charges = new ArrayList<>(4);
    for (Claim claim = claims; claim != null; claim = claim.next) {
      if (!claim.quota.dryRun) {
        claim.addChargesTo(charges);
      }
    }
    return charges;
  }

  private CompletableFuture<List<Outcome>> charge(List<Charge> charges) {
    return charges.isEmpty() ? completedFuture(List.of()) : store.tryAcquireAll(charges);
  }

  /** Returns null if no rule lets the request wait. */
  private static WaitingRoom.@Nullable Ticket ticket(
      Claim claims, List<Charge> charges, IntSupplier maxWaiters) {
    long[] maxWaitNanos = null;
    int start = 0;
    for (Claim claim = claims; claim != null; claim = claim.next) {
      int end = start + (claim.quota.dryRun ? 0 : claim.policies.length);
      if (end > start && claim.quota.maxWaitNanos > 0) {
        maxWaitNanos = maxWaitNanos == null ? new long[charges.size()] : maxWaitNanos;
        Arrays.fill(maxWaitNanos, start, end, claim.quota.maxWaitNanos);
      }
      start = end;
    }
    return maxWaitNanos == null
        ? null
        : new WaitingRoom.Ticket(charges, maxWaitNanos, maxWaiters.getAsInt());
  }

  private Verdict conclude(
      ServerRequest request, Verdict verdict, List<Outcome> outcomes, boolean waited) {
    boolean admitted = Outcome.allAllow(outcomes);
    int start = 0;
    for (Claim claim = verdict.claims; claim != null; claim = claim.next) {
      if (!claim.quota.dryRun) {
        int end = start + claim.policies.length;
        claim.outcomes = end - start == outcomes.size() ? outcomes : outcomes.subList(start, end);
        claim.charged = admitted;
        claim.quota.monitor.record(claim, claim.outcomes, admitted);
        if (waited && claim.quota.maxWaitNanos > 0) {
          claim.quota.monitor.recordWait();
        }
        start = end;
      } else if (admitted && claim.policies.length > 0) {
        rehearse(claim);
      }
    }
    if (!admitted) {
      return refuse(request, verdict, null);
    }
    verdict.attachTo(request);
    return verdict;
  }

  /**
   * A dry run is charged apart from the other rules, so that it can never veto them. It stays out
   * of the headers, or clients that obey them would be limited by it.
   */
  private void rehearse(Claim claim) {
    List<Charge> charges = new ArrayList<>(claim.policies.length);
    claim.addChargesTo(charges);
    claim.rehearse(store.tryAcquireAll(charges));
  }

  private Verdict refuse(ServerRequest request, Verdict verdict, @Nullable Unacceptable problem) {
    RefusalResponse refusal = new RefusalResponse(request, verdict.claims, problem);
    Consumer<Refusal> writer = services.hooks.refusalWriter;
    if (writer != null && !services.hooks.run("refusal writer", writer, refusal)) {
      refusal = new RefusalResponse(request, verdict.claims, problem);
    }
    // Once the application has run, what it cost stays spent.
    verdict.refuse(refusal, !request.isRedispatch());
    verdict.attachTo(request);
    return verdict;
  }
}
