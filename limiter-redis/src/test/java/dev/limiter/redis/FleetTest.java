package dev.limiter.redis;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.Limit;
import dev.limiter.RateLimiter;
import dev.limiter.http.HttpLimiter;
import dev.limiter.internal.BoundLimit;
import dev.limiter.internal.MonotonicClock;
import dev.limiter.internal.http.Endpoint;
import dev.limiter.internal.http.Engine;
import dev.limiter.redis.testing.RedisServer;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Outcome;
import dev.limiter.testing.FakeRequest;
import dev.limiter.testing.Racers;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FleetTest extends RedisFixture {
  private List<RedisStore> nodes(int count) {
    return IntStream.range(0, count)
        .mapToObj(
            i -> {
              MonotonicClock clock = new MonotonicClock();
              return connect(
                  patient().nodeClock(() -> clock.getAsLong() + MINUTES.toNanos(7L * (i - 10))));
            })
        .toList();
  }

  @Test
  void twentyNodesWithSkewedClocksShareOneLimit() {
    List<RedisStore> stores = nodes(20);
    List<RateLimiter> large = stores.stream().map(store -> limiter(store, "1000/h")).toList();
    for (int i = 0; i < 20; i++) {
      int node = i;
      RedisServer.await(
          "the node has credit",
          () -> {
            long before = stats(stores.get(node), "1000/h").storeWaits();
            return admitted(large.get(node), UUID.randomUUID().toString(), 2) == 2
                && stats(stores.get(node), "1000/h").storeWaits() == before + 1;
          });
    }
    assertThat(Racers.count(20, 45, node -> large.get(node).tryAcquire("polite").allowed()))
        .isEqualTo(900);
    assertThat(Racers.count(20, 200, node -> large.get(node).tryAcquire("greedy").allowed()))
        .isBetween(1000L, 1025L);
    List<RateLimiter> small = stores.stream().map(store -> limiter(store, "5/15min")).toList();
    assertThat(Racers.count(20, 10, node -> small.get(node).tryAcquire("login").allowed()))
        .isEqualTo(5);
    assertThat(stores)
        .allMatch(
            store ->
                stats(store, "1000/h").fallbackDecisions()
                        + stats(store, "5/15min").fallbackDecisions()
                    == 0);
  }

  @Test
  void closingReportsOutstandingCreditAndLeavesNoThreadOrConnection() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    RedisStore store = patient().connect(redis.uri());
    assertThat(admitted(limiter(store, "100000/day"), "k", 100)).isEqualTo(100);
    assertThat(stats(store, "100000/day").storeWaits()).isLessThan(100);
    store.close();
    RedisServer.await(
        "its threads end", () -> before.containsAll(Thread.getAllStackTraces().keySet()));
    assertThat(redis.info("connected_clients")).as("the one that asks").isEqualTo(1);
    assertThat(redis.call("KEYS", "*heartbeats")).isEmpty();
    assertThat(limiter(connect(patient()), "100000/day").peek("k").remaining()).isEqualTo(99_900);
  }

  @Test
  void waitingDecisionsShareCallsOfBoundedSize() {
    RedisStore store = connect(patient());
    List<BoundLimit> limits = BoundLimit.bindAll(store, "api", Limit.parseAll("5/min"), 10_000);
    long before = redis.info("cmdstat_evalsha:calls");
    redis.freeze();
    List<CompletableFuture<List<Outcome>>> answers =
        IntStream.range(0, 3200)
            .mapToObj(i -> store.tryAcquireAll(BoundLimit.charges(limits, "k" + i % 320, 1)))
            .toList();
    redis.thaw();
    assertThat(answers.stream().filter(answer -> Outcome.allAllow(answer.join()))).hasSize(1600);
    assertThat(redis.info("cmdstat_evalsha:calls") - before)
        .isBetween(3200L / Batcher.MAX_BATCH, 130L);
    assertThat(stats(store, "5/min").fallbackDecisions()).isZero();
  }

  @Test
  void waitersAreServedInOrderAndOffTheIoThread() {
    RedisStore store = connect(patient());
    RateLimiter limiter = limiter(store, "200/s leaky-bucket burst=1");
    limiter.tryAcquire("k");
    List<Integer> served = new CopyOnWriteArrayList<>();
    limiter.acquireAsync("k", PATIENT).thenRun(() -> limiter.peek("blocks on Redis")).join();
    store
        .counters("api", Allowance.of(Limit.parse("200/s leaky-bucket burst=1")), 1)
        .raiseUsage("k", Allowance.of(Limit.parse("200/s leaky-bucket burst=1")), 100);
    IntStream.range(0, 30)
        .mapToObj(
            i ->
                limiter
                    .acquireAsync("k", PATIENT)
                    .thenAccept(decision -> served.add(decision.allowed() ? i : -1)))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(served).isEqualTo(IntStream.range(0, 30).boxed().toList());
    assertThat(stats(store, "200/s leaky-bucket burst=1").fallbackDecisions()).isZero();
  }

  @Test
  void theStoreSettingIsAllThatHttpNeeds() {
    Supplier<HttpLimiter> node =
        () ->
            closing(
                HttpLimiter.builder()
                    .set("limit", "3/min")
                    .set("store", " " + redis.uri())
                    .set("store-timeout", "20 s")
                    .build());
    List<HttpLimiter> nodes = List.of(node.get(), node.get());
    assertThat(
            IntStream.range(0, 5)
                .mapToObj(
                    i ->
                        Engine.of(nodes.get(i % 2))
                            .check(FakeRequest.get("/"), Endpoint.NONE)
                            .allowed()))
        .containsExactly(true, true, true, false, false);
    nodes.get(0).management().reset("default", "192.0.2.1");
    assertThat(Engine.of(nodes.get(0)).check(FakeRequest.get("/"), Endpoint.NONE).allowed())
        .isTrue();
    assertThat(nodes).allMatch(limiter -> limiter.stats().get("default").fallbackDecisions() == 0);
  }
}
