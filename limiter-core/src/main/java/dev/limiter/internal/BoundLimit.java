package dev.limiter.internal;

import dev.limiter.Limit;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Counters;
import dev.limiter.spi.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A limit and its counters.
 *
 * @param counters where the limit is counted
 * @param allowance its numbers
 */
public record BoundLimit(Counters counters, Allowance allowance) {
  /** Binds each limit to the store's counters for this name. */
  public static List<BoundLimit> bindAll(
      Store store, String name, List<Limit> limits, long maxKeys) {
    List<BoundLimit> bound = new ArrayList<>(limits.size());
    for (Limit limit : limits) {
      Allowance allowance = Allowance.of(limit);
      // Two limits of one kind and window, such as two buckets, must not share a count.
      long twins = bound.stream().filter(earlier -> earlier.countsLike(allowance)).count();
      String unique = twins == 0 ? name : name + " " + (twins + 1);
      bound.add(new BoundLimit(store.counters(unique, allowance, maxKeys), allowance));
    }
    return List.copyOf(bound);
  }

  /** Returns the same charge to each limit. */
  public static List<Charge> charges(List<BoundLimit> limits, String key, long cost) {
    Charge[] charges = new Charge[limits.size()];
    for (int i = 0; i < charges.length; i++) {
      charges[i] = limits.get(i).charge(key, cost);
    }
    return Arrays.asList(charges);
  }

  /** Returns a charge to this limit. */
  public Charge charge(String key, long cost) {
    return new Charge(counters, key, allowance, cost);
  }

  private boolean countsLike(Allowance other) {
    return allowance.kind() == other.kind() && allowance.windowNanos() == other.windowNanos();
  }
}
