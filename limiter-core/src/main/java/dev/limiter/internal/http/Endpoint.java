package dev.limiter.internal.http;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The limits that an adapter has attached to one handler, as from its annotations. They apply on
 * top of the rules that match by path. Made by {@link Engine#declare} and {@link Engine#spend}, and
 * immutable.
 */
public final class Endpoint {
  /** An endpoint with no limits of its own. */
  public static final Endpoint NONE = new Endpoint(List.of());

  /** A configured rule is looked up at each request, because a reload replaces it. */
  record Spending(Function<RuleBook, Quota> quota, long cost) {}

  private final List<Spending> spendings;

  Endpoint(List<Spending> spendings) {
    this.spendings = spendings;
  }

  /** Returns an endpoint with the limits of both. */
  public Endpoint and(Endpoint other) {
    return new Endpoint(Stream.concat(spendings.stream(), other.spendings.stream()).toList());
  }

  Stream<Quota> quotas(RuleBook book) {
    return spendings.stream().map(spending -> spending.quota.apply(book));
  }

  @Nullable Claim addClaims(@Nullable Claim claims, RuleBook book) {
    for (int i = 0; i < spendings.size(); i++) {
      Spending spending = spendings.get(i);
      claims =
          Claim.add(claims, new Claim(spending.quota.apply(book), spending.cost, null, "", false));
    }
    return claims;
  }
}
