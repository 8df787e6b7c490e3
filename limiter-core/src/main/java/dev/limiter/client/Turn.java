package dev.limiter.client;

import dev.limiter.spi.Outcome;
import java.util.List;

/** Leave to make one call. It is in flight until its answer is observed. */
final class Turn {
  /** The {@link #threadId} of a call that the pacer sends itself, and so is sure to observe. */
  static final long OWN_CALL = -1;

  /** The {@link #threadId} of a call that was acquired without a thread. */
  static final long ANY_THREAD = -2;

  final Gate gate;
  final List<Outcome> receipts;
  final long threadId;
  final long startNanos;

  /** How many of the key's calls had ended when this one began. */
  final long endedBefore;

  /** Whether an observed answer has been matched to it. Its gate guards this. */
  boolean claimed;

  Turn(Gate gate, List<Outcome> receipts, long threadId, long startNanos, long endedBefore) {
    this.gate = gate;
    this.receipts = receipts;
    this.threadId = threadId;
    this.startNanos = startNanos;
    this.endedBefore = endedBefore;
  }
}
