package dev.limiter.internal;

import java.math.BigInteger;

/** Exact {@code a × b / c} for values that are not negative, where the product may overflow. */
public final class WideMath {
  private WideMath() {}

  /** Returns {@code a × b / divisor}, rounded down. */
  public static long floor(long a, long b, long divisor) {
    return floor(a, b, 0, divisor);
  }

  /** Returns {@code a × b / divisor}, rounded up. */
  public static long ceil(long a, long b, long divisor) {
    return floor(a, b, divisor - 1, divisor);
  }

  /**
   * Returns {@code (a × b + addend) / divisor}, rounded down, and at most {@code Long.MAX_VALUE}.
   * The addend may be negative if the sum is not.
   */
  public static long floor(long a, long b, long addend, long divisor) {
    long product = a * b;
    long sum = product + addend;
    return (Math.multiplyHigh(a, b) == 0 && (product | sum) >= 0)
        ? sum / divisor
        : wide(a, b, addend, divisor);
  }

  private static long wide(long a, long b, long addend, long divisor) {
    BigInteger quotient =
        BigInteger.valueOf(a)
            .multiply(BigInteger.valueOf(b))
            .add(BigInteger.valueOf(addend))
            .divide(BigInteger.valueOf(divisor));
    return quotient.bitLength() < Long.SIZE ? quotient.longValue() : Long.MAX_VALUE;
  }
}
