package dev.limiter.redis;

import dev.limiter.spi.Allowance;
import org.jspecify.annotations.Nullable;

/** What this node knows of one counter in Redis. Its monitor guards all of it. */
final class KeyState {
  final RedisCounters owner;
  final KeyFormat.Key key;
  final Credit credit = new Credit();
  final RememberedRefusals refusals = new RememberedRefusals();

  /** The limit of the last permits let through without Redis, for their report. */
  Allowance allowance;

  /** Whether the reporter has it in line. */
  boolean awaitsReport;

  /** Whether the fallback has let permits through that Redis has yet to hear of. */
  boolean owes;

  /** The report of an outage's permits, while some of them still count. */
  Credit.@Nullable Report outageReport;

  /** How many of that report's permits have not been taken back. */
  long outagePermits;

  /** When the cache last heard of a look-up. It needs no monitor: a race only repeats the news. */
  int touchedSeconds;

  KeyState(RedisCounters owner, KeyFormat.Key key, Allowance allowance) {
    this.owner = owner;
    this.key = key;
    this.allowance = allowance;
  }

  /** Writing even the same reference would give the collector a card to scan. */
  @SuppressWarnings("ReferenceEquality")
  void noteAllowance(Allowance latest) {
    if (allowance != latest) {
      allowance = latest;
    }
  }
}
