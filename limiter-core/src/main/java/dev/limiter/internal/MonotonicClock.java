package dev.limiter.internal;

import java.time.Duration;
import java.time.Instant;
import java.util.function.LongSupplier;

/** Nanoseconds since the epoch. It reads the wall clock once, so later steps change nothing. */
public final class MonotonicClock implements LongSupplier {
  private final long offsetNanos =
      Duration.between(Instant.EPOCH, Instant.now()).toNanos() - System.nanoTime();

  @Override
  public long getAsLong() {
    return System.nanoTime() + offsetNanos;
  }
}
