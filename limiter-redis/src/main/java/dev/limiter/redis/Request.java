package dev.limiter.redis;

import dev.limiter.spi.Allowance;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Steps that the script takes together. A charge is made to all of them or to none. */
final class Request {
  enum Verb {
    CHARGE(0),
    PEEK(1),
    REFUND(2),
    RAISE(3),
    RESET(4),
    JOIN(5),
    LEAVE(6);

    /** The script's number for it. */
    final byte code;

    Verb(int code) {
      this.code = (byte) code;
    }
  }

  /**
   * The part of a request that concerns one key.
   *
   * @param cost the permits to charge, to refund, or to raise the usage to
   * @param extra a refund's receipt, or a heartbeat's node; otherwise the permits to report first
   */
  record Step(KeyFormat.Key key, Allowance allowance, long cost, long extra) {}

  /**
   * What Redis says of one step.
   *
   * @param fits whether the cost fits; for a heartbeat, whether the node is new
   * @param used the permits in use afterwards; for a heartbeat, the number of nodes
   * @param order greater for answers that Redis gave later
   */
  record Answer(
      boolean fits, long used, long waitNanos, long receipt, long reportReceipt, long order) {}

  /** Why there is no answer. */
  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** If so, sending it again might charge twice. */
    final boolean mayHaveRun;

    Failure(boolean mayHaveRun) {
      super("Redis is down", null, false, false);
      this.mayHaveRun = mayHaveRun;
    }

    static boolean mayHaveRun(Throwable failure) {
      Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
      return !(cause instanceof Failure known) || known.mayHaveRun;
    }
  }

  final Verb verb;
  final List<Step> steps;
  final CompletableFuture<List<Answer>> answers = new CompletableFuture<>();

  /** Set on the way to Redis. */
  long submittedNanos;

  Request(Verb verb, List<Step> steps) {
    this.verb = verb;
    this.steps = steps;
  }

  String tag() {
    return steps.get(0).key().tag();
  }
}
