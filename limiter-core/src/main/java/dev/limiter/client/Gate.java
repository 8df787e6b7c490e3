package dev.limiter.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.limiter.internal.Timer;
import dev.limiter.spi.Outcome;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What this node knows of one key: its calls in flight, and what their answers said. A caller must
 * pass it as well as the configured limits.
 *
 * <p>When the state of the quota is unknown (at first, after a lull, a pause or a reset), one call
 * goes ahead alone to find out.
 */
final class Gate {
  /** How long an answer may hold others up. Past it, the delay is not put down to the network. */
  static final long PATIENCE_NANOS = SECONDS.toNanos(1);

  /** After this long, others may have spent what the last report showed. */
  private static final long LULL_NANOS = MILLISECONDS.toNanos(100);

  /** With {@link #MAX_IN_FLIGHT}, it bounds the calls that are never observed. */
  private static final long ABANDONED_AFTER_NANOS = MINUTES.toNanos(1);

  private static final int MAX_IN_FLIGHT = 1024;

  private final OwnLimits limits;
  private final long maxWaitNanos;
  private final Timer timer;
  private final Backoff backoff;
  private final Deque<Turn> inFlight = new ArrayDeque<>(2);
  private final Map<String, LearnedQuota> quotas = new HashMap<>(2);

  /** Callers who have passed, and are now asking the store. */
  private int entering;

  private long ended;
  private long lastStartNanos;
  private long lastAnswerNanos;
  private boolean scouting = true;
  private boolean heldSomeone;
  private long wakeUps;

  Gate(OwnLimits limits, long maxWaitNanos, Timer timer) {
    this.limits = limits;
    this.maxWaitNanos = maxWaitNanos;
    this.timer = timer;
    this.lastStartNanos = timer.nanoTime();
    this.lastAnswerNanos = lastStartNanos;
    this.backoff = new Backoff(new Slowdown(limits.nanosPerCall()), lastStartNanos);
  }

  /** Returns how long to wait, or 0 and holds a place for {@link #start} or {@link #turnBack}. */
  synchronized long tryEnter() {
    long nowNanos = timer.nanoTime();
    forgetTheOld(nowNanos);
    long waitNanos = backoff.waitNanos(nowNanos);
    if (waitNanos == 0) {
      waitNanos = waitForNewsNanos(nowNanos);
    }
    if (waitNanos == 0) {
      entering++;
    } else {
      heldSomeone = true;
    }
    return waitNanos;
  }

  private long waitForNewsNanos(long nowNanos) {
    int out = inFlight.size() + entering;
    long silenceNanos = entering > 0 ? 0 : nowNanos - lastStartNanos;
    if (out == 0 && isNewsStale(nowNanos)) {
      scouting = true;
    }
    // A configured limit is enough to go on, if the scout is slow or is never observed.
    long patienceNanos =
        scouting && !limits.isEmpty() ? Math.min(PATIENCE_NANOS, maxWaitNanos / 2) : PATIENCE_NANOS;
    boolean answerDue = out > 0 && silenceNanos < patienceNanos;
    if (out > 0 && !answerDue && !limits.isEmpty()) {
      scouting = false;
    }
    boolean full = scouting || isBurstInFlight(nowNanos);
    long resetNanos = 0;
    for (LearnedQuota quota : quotas.values()) {
      if (!quota.hasRoom(out, nowNanos)) {
        full = true;
        resetNanos = Math.max(resetNanos, quota.nanosUntilReset(nowNanos));
      }
    }
    if (!full || !answerDue) {
      return resetNanos;
    }
    // The answer ends this wait early, so it must not look longer than the caller can bear.
    return Math.min(patienceNanos - silenceNanos, Math.max(maxWaitNanos / 4, 1_000_000));
  }

  private boolean isNewsStale(long nowNanos) {
    long lullNanos = nowNanos - lastAnswerNanos;
    return quotas.values().stream()
        .anyMatch(quota -> lullNanos > (quota.binds(nowNanos) ? LULL_NANOS : PATIENCE_NANOS));
  }

  /** Calls in flight could all arrive at once, whatever has drained since they left. */
  private boolean isBurstInFlight(long nowNanos) {
    long burst = limits.smallestBucket();
    return inFlight.size() + entering >= burst
        && recentTurns(nowNanos).filter(turn -> turn.threadId == Turn.OWN_CALL).count() + entering
            >= burst;
  }

  private Stream<Turn> recentTurns(long nowNanos) {
    return inFlight.stream().filter(turn -> nowNanos - turn.startNanos < PATIENCE_NANOS);
  }

  private void forgetTheOld(long nowNanos) {
    while (inFlight.size() >= MAX_IN_FLIGHT
        || (!inFlight.isEmpty()
            && nowNanos - inFlight.getFirst().startNanos > ABANDONED_AFTER_NANOS)) {
      lost(inFlight.getFirst());
    }
    scouting |= quotas.values().removeIf(quota -> quota.isForgotten(nowNanos));
  }

  /** Returns the wait that no answer is expected to shorten. */
  synchronized long certainWaitNanos() {
    long nowNanos = timer.nanoTime();
    long waitNanos = backoff.waitNanos(nowNanos);
    for (LearnedQuota quota : quotas.values()) {
      if (inFlight.isEmpty() && !quota.hasRoom(0, nowNanos)) {
        waitNanos = Math.max(waitNanos, quota.nanosUntilReset(nowNanos));
      }
    }
    return waitNanos;
  }

  synchronized Turn start(List<Outcome> receipts, long threadId) {
    entering = Math.max(0, entering - 1);
    lastStartNanos = timer.nanoTime();
    backoff.callStarted(lastStartNanos);
    Turn turn = new Turn(this, receipts, threadId, lastStartNanos, ended);
    inFlight.add(turn);
    return turn;
  }

  /** Gives up a place that the store refused, perhaps for a pause that another node began. */
  synchronized void turnBack(boolean paused) {
    entering = Math.max(0, entering - 1);
    if (paused) {
      scouting = true;
      backoff.restartGradually();
    }
  }

  /** Drops a turn that was never used. */
  synchronized void cancel(Turn turn) {
    inFlight.remove(turn);
  }

  /** Ends a call that got no answer, and may have been counted. */
  synchronized void lost(Turn turn) {
    if (inFlight.remove(turn)) {
      ended++;
      quotas.values().forEach(LearnedQuota::spend);
    }
  }

  /**
   * Guesses which call an observed answer belongs to: the thread's latest, or else the oldest. The
   * call stays in flight until {@link #answered}, but cannot be claimed again.
   */
  synchronized Turn claim(long threadId) {
    Turn found = null;
    for (Turn turn : inFlight) {
      if (turn.threadId != Turn.OWN_CALL
          && !turn.claimed
          && (found == null || turn.threadId == threadId)) {
        found = turn;
      }
    }
    if (found == null) {
      return new Turn(this, List.of(), threadId, timer.nanoTime(), ended);
    }
    found.claimed = true;
    return found;
  }

  synchronized long recentCalls() {
    return recentTurns(timer.nanoTime()).count();
  }

  /** Pauses the key on this node, and returns for how long. */
  synchronized long pause(Turn turn, Feedback refusal) {
    scouting = true;
    heldSomeone = true;
    return backoff.refused(refusal, turn.startNanos, timer.nanoTime());
  }

  /**
   * Ends a call with its answer.
   *
   * @param ownRemaining the least that the configured limits had left while the call was out
   */
  synchronized void answered(Turn turn, Feedback feedback, long ownRemaining) {
    long nowNanos = timer.nanoTime();
    inFlight.remove(turn);
    // Calls that left long before this one are in its report, and may never be observed.
    inFlight.removeIf(
        old ->
            old.threadId != Turn.OWN_CALL
                && !old.claimed
                && turn.startNanos - old.startNanos > PATIENCE_NANOS);
    Map<String, LearnedQuota> unmentioned = new HashMap<>(quotas);
    for (QuotaReport report : feedback.quotas()) {
      unmentioned.remove(report.name());
      LearnedQuota quota =
          quotas.computeIfAbsent(report.name(), name -> new LearnedQuota(report, nowNanos));
      quota.update(limits.atOwnRate(report), turn, ended, inFlight.size(), nowNanos);
      if (feedback.refused()) {
        quota.refused(nowNanos + backoff.waitNanos(nowNanos));
      } else if (!limits.explain(report, ownRemaining)) {
        quota.bind();
      }
    }
    unmentioned.forEach(
        (name, quota) -> {
          quota.spend();
          if (quota.nanosUntilReset(nowNanos) == 0 || quotas.size() > QuotaReader.MAX_QUOTAS) {
            quotas.remove(name);
          }
        });
    ended++;
    lastAnswerNanos = nowNanos;
    if (!feedback.refused() && backoff.served(turn.startNanos)) {
      scouting = false;
    }
  }

  /** Returns whether anyone was held since the last call, and so has to be woken. */
  synchronized boolean takeWakeUp() {
    boolean needed = heldSomeone;
    heldSomeone = false;
    wakeUps += needed ? 1 : 0;
    return needed;
  }

  synchronized long wakeUps() {
    return wakeUps;
  }
}
