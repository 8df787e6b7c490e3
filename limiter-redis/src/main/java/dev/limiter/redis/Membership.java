package dev.limiter.redis;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.limiter.Limit;
import dev.limiter.internal.Timer;
import dev.limiter.redis.Request.Answer;
import dev.limiter.redis.Request.Step;
import dev.limiter.redis.Request.Verb;
import dev.limiter.spi.Allowance;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/**
 * Counts the nodes, by heartbeats in Redis, and so tells this node its credit.
 *
 * <p>A node has credit only on a lease, which runs from when its last confirmed heartbeat was sent.
 * A newcomer waits out one lease and one report. By then every other node has either counted it or
 * lost its own credit, so the credits never sum to more than half the slack.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A lost heartbeat just lets the lease run out.
final class Membership {
  static final String FLEET_TAG = "nodes";

  private static final long HEARTBEAT_NANOS = SECONDS.toNanos(1);
  private static final long LEASE_NANOS = SECONDS.toNanos(2);

  /** Its window tells the script when a silent node lapses, which is well after its lease. */
  private static final Allowance LIFETIME = Allowance.of(Limit.parse("1/5s"));

  record Heartbeat(Request request, long sentNanos) {}

  /** Only views asked for since {@code creditFromNanos} carry credit. */
  private record Standing(long nodes, long creditFromNanos, long leaseEndNanos) {}

  private final Backend backend;
  private final KeyFormat keys;
  private final LongSupplier clock;
  private final Timer timer;
  private final long warmUpNanos;
  private final boolean usesCredit;

  /** Fits a double. */
  private final long id = new SecureRandom().nextLong() >>> 12;

  private volatile Standing standing;
  private volatile boolean left;

  Membership(
      Backend backend,
      KeyFormat keys,
      LongSupplier clock,
      Timer timer,
      Duration timeout,
      boolean usesCredit) {
    this.backend = backend;
    this.keys = keys;
    this.clock = clock;
    this.timer = timer;
    this.warmUpNanos =
        LEASE_NANOS + Reporter.LONGEST_DELAY_NANOS + Math.min(timeout.toNanos(), LEASE_NANOS);
    this.usesCredit = usesCredit;
    this.standing = new Standing(1, clock.getAsLong(), clock.getAsLong());
    timer.after(HEARTBEAT_NANOS, this::beat);
  }

  /** Returns the last count it knew, even in an outage. */
  long nodes() {
    return standing.nodes;
  }

  /** Returns how many permits of one key this node may hold unconfirmed. */
  long credit(Allowance allowance, long nowNanos) {
    Standing now = standing;
    boolean leased = nowNanos - now.creditFromNanos >= 0 && nowNanos - now.leaseEndNanos < 0;
    return leased && usesCredit && !left ? Script.subWindowSlack(allowance) / now.nodes : 0;
  }

  /** Returns whether this node has been a member since then, and its share has never shrunk. */
  boolean isUnbrokenSince(long nanos) {
    return nanos - standing.creditFromNanos >= 0;
  }

  Heartbeat heartbeat() {
    return new Heartbeat(request(Verb.JOIN, FLEET_TAG), clock.getAsLong());
  }

  /** Returns a harmless write to the shard that holds this tag. */
  Request probe(String tag) {
    return request(Verb.JOIN, tag);
  }

  /** Takes the first heartbeat on a new connection. After an outage, every node is new. */
  void rejoin(Heartbeat heartbeat, List<Answer> answers) {
    confirm(heartbeat, answers.get(0).used(), true);
  }

  private void beat() {
    if (left) {
      return;
    }
    timer.after(HEARTBEAT_NANOS, this::beat);
    Heartbeat heartbeat = heartbeat();
    backend
        .submit(heartbeat.request)
        .thenAccept(answers -> confirm(heartbeat, answers.get(0).used(), answers.get(0).fits()));
  }

  private synchronized void confirm(Heartbeat heartbeat, long nodes, boolean isNew) {
    long leaseEndNanos = heartbeat.sentNanos + LEASE_NANOS;
    if (isNew) {
      // With no one else in the fleet, there is no one to wait for.
      standing =
          new Standing(nodes, clock.getAsLong() + (nodes == 1 ? 0 : warmUpNanos), leaseEndNanos);
    } else if (leaseEndNanos - standing.leaseEndNanos >= 0) {
      // Once its share has shrunk, or may have unseen, an old view must never regain the old
      // credit:
      // the newcomers could spend theirs and leave.
      long nowNanos = clock.getAsLong();
      boolean shrank = nodes > standing.nodes || nowNanos - standing.leaseEndNanos >= 0;
      boolean voids = shrank && nowNanos - standing.creditFromNanos > 0;
      standing = new Standing(nodes, voids ? nowNanos : standing.creditFromNanos, leaseEndNanos);
    }
  }

  void giveUpCredit() {
    left = true;
  }

  CompletableFuture<?> leave() {
    return backend.submit(request(Verb.LEAVE, FLEET_TAG));
  }

  private Request request(Verb verb, String tag) {
    return new Request(verb, List.of(new Step(keys.nodes(tag), LIFETIME, 0, id)));
  }
}
