package dev.limiter.internal.http;

import dev.limiter.spi.Charge;
import dev.limiter.spi.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What one request spends of one rule's quota. A request's claims form a linked list. */
final class Claim {
  private static final Policy[] UNLIMITED = {};

  final Quota quota;
  long cost;
  @Nullable Claim next;

  /**
   * Whether the rule asked for OPTIONS by name, so that a preflight is a request like any other.
   */
  boolean countsPreflights;

  String key = "";
  boolean anonymous;
  Policy[] policies = UNLIMITED;

  /** One for each policy, once the store has answered. A dry run shows none. */
  List<Outcome> outcomes = List.of();

  /** Whether permits were taken and not given back. */
  boolean charged;

  /** Whether this only adds to what an earlier check of the same request took. */
  boolean topsUp;

  private @Nullable CompletableFuture<List<Outcome>> rehearsal;
  private final @Nullable PathPattern pattern;
  private final String path;

  /** A match of another reading of the path, in which a variable may have another value. */
  private @Nullable Claim rival;

  Claim(
      Quota quota,
      long cost,
      @Nullable PathPattern pattern,
      String path,
      boolean countsPreflights) {
    this.quota = quota;
    this.cost = cost;
    this.pattern = pattern;
    this.path = path;
    this.countsPreflights = countsPreflights;
  }

  /** Appends a claim. A quota that is reached twice is charged once, at the higher cost. */
  static Claim add(@Nullable Claim claims, Claim added) {
    if (claims == null) {
      return added;
    }
    for (Claim claim = claims; ; claim = claim.next) {
      if (claim.quota == added.quota) {
        claim.cost = Math.max(claim.cost, added.cost);
        claim.rival = claim.differsByDots(added) ? added : claim.rival;
        claim.countsPreflights |= added.countsPreflights;
        return claims;
      }
      if (claim.next == null) {
        claim.next = added;
        return claims;
      }
    }
  }

  private boolean differsByDots(Claim other) {
    return other.pattern != null && !path.equals(other.path) && (path + other.path).contains("/.");
  }

  @Nullable String pathVariable(String name, ServerRequest request) {
    String value = pattern != null ? pattern.valueOf(name, path) : request.pathParameter(name);
    if (rival != null && !Objects.equals(value, rival.pathVariable(name, request))) {
      throw new Unacceptable(400, "Bad Request", "The path can be read in two ways.");
    }
    return value;
  }

  void resolve(String key, boolean anonymous, Policy[] policies) {
    this.key = key;
    this.anonymous = anonymous;
    this.policies = policies;
  }

  void addChargesTo(List<Charge> charges) {
    Policy.addCharges(policies, key, cost, charges);
  }

  boolean hasSecretKey() {
    return !anonymous && quota.hasSecretKeys();
  }

  /** Takes a dry run's answer, which the request does not wait for. */
  @SuppressWarnings("FutureReturnValueIgnored") // A store's futures never fail.
  void rehearse(CompletableFuture<List<Outcome>> answer) {
    rehearsal = answer;
    charged = true;
    answer.thenAccept(
        rehearsed -> quota.monitor.record(this, rehearsed, Outcome.allAllow(rehearsed)));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A store's futures never fail.
  synchronized void refund() {
    if (charged) {
      charged = false;
      if (rehearsal != null) {
        rehearsal.thenAccept(this::giveBack);
      } else {
        giveBack(outcomes);
        Outcome[] restored = new Outcome[outcomes.size()];
        Arrays.setAll(
            restored, i -> outcomes.get(i).withRemaining(outcomes.get(i).remaining() + cost));
        outcomes = Arrays.asList(restored);
      }
    }
  }

  private void giveBack(List<Outcome> taken) {
    for (int i = 0; i < taken.size() && Outcome.allAllow(taken); i++) {
      policies[i].limit.counters().refund(key, taken.get(i));
    }
    if (quota.maxWaitNanos > 0) {
      List<Charge> charges = new ArrayList<>(policies.length);
      addChargesTo(charges);
      quota.waitingRoom.wake(charges);
    }
  }
}
