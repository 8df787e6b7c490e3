package dev.limiter.redis;

import dev.limiter.Limit;
import dev.limiter.internal.BoundLimit;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Counters;
import dev.limiter.spi.Outcome;
import dev.limiter.testing.ExactLog;
import dev.limiter.testing.FakeClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** Real nodes around a model of Redis, on one fake clock, with replies delayed and out of order. */
final class SimulatedFleet {
  static final int MAX_DELAY_MILLIS = 40;

  final FakeClock clock = new FakeClock();
  final Random random;
  final List<Member> members = new ArrayList<>();

  /** A reply can be late by one delay, so permits are judged over a window that much shorter. */
  final ExactLog admitted;

  long refused;
  long decisions;
  long waited;
  long calls;

  private final ModelRedis redis = new ModelRedis(clock);
  private final List<Limit> limits;

  SimulatedFleet(long seed, String limit, int nodes) {
    this.random = new Random(seed);
    this.limits = Limit.parseAll(limit);
    this.admitted = new ExactLog(limits.get(0).window().minusMillis(MAX_DELAY_MILLIS));
    IntStream.range(0, nodes).forEach(i -> join());
    clock.advanceSeconds(5);
  }

  void join() {
    members.add(new Member());
  }

  void leave() {
    var unused = members.remove(random.nextInt(members.size())).node.leave();
  }

  Member any() {
    return members.get(random.nextInt(members.size()));
  }

  final class Member implements Backend {
    final Node node;
    private final List<BoundLimit> bound;
    private final Membership membership;
    private long lastArrivalNanos = clock.getAsLong();
    private boolean up = true;

    Member() {
      long skewNanos =
          random.nextLong(-Duration.ofHours(9).toNanos(), Duration.ofHours(9).toNanos());
      LongSupplier skewed = () -> clock.getAsLong() + skewNanos;
      KeyFormat keys = new KeyFormat("t");
      membership = new Membership(this, keys, skewed, clock, Duration.ofMillis(100), true);
      node = new Node(this, keys, membership, skewed, clock, RedisStore.OnFailure.LOCAL);
      bound =
          limits.stream()
              .map(Allowance::of)
              .map(limit -> new BoundLimit(node.counters("api", limit, 1000), limit))
              .toList();
      connect();
    }

    void disconnect() {
      up = false;
    }

    void connect() {
      Membership.Heartbeat first = membership.heartbeat();
      membership.rejoin(first, redis.run(first.request()));
      up = true;
      node.recover();
    }

    Counters counters() {
      return bound.get(0).counters();
    }

    CompletableFuture<Outcome> request(long cost) {
      CompletableFuture<List<Outcome>> answer =
          node.tryAcquireAll(BoundLimit.charges(bound, "k", cost));
      decisions++;
      waited += answer.isDone() ? 0 : 1;
      return answer.thenApply(
          outcomes -> {
            if (Outcome.allAllow(outcomes)) {
              admitted.add(clock.getAsLong(), cost);
            } else {
              refused++;
            }
            return outcomes.get(0);
          });
    }

    void send(long cost) {
      var unused = request(cost);
    }

    long remainingInRedis() {
      CompletableFuture<List<Outcome>> answer = node.peekAll(BoundLimit.charges(bound, "k", 1));
      clock.advanceMillis(2 * MAX_DELAY_MILLIS);
      return answer.getNow(null).get(0).remaining();
    }

    @Override
    public boolean isUp() {
      return up;
    }

    @Override
    public void enqueue(Request request) {
      if (!up) {
        request.answers.completeExceptionally(new Request.Failure(false));
        return;
      }
      calls += request.verb == Request.Verb.JOIN ? 0 : 1;
      lastArrivalNanos = Math.max(lastArrivalNanos, clock.getAsLong() + delayNanos());
      clock.after(
          lastArrivalNanos - clock.getAsLong(),
          () -> {
            List<Request.Answer> answers = redis.run(request);
            clock.after(delayNanos(), () -> request.answers.complete(answers));
          });
    }

    private long delayNanos() {
      return 1000L * random.nextInt(random.nextInt(10) == 0 ? MAX_DELAY_MILLIS * 1000 : 1000);
    }

    @Override
    public void flush() {}
  }
}
