package dev.limiter.benchmarks.load;

import static java.util.Objects.requireNonNull;

import dev.limiter.http.RuleStats;
import dev.limiter.redis.testing.RedisServer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/**
 * Four minutes of load: a crowd that cycles through a million keys, one greedy client, and one at
 * 90% of its limit. The rules are reloaded every ten seconds, and Redis restarts empty half-way.
 */
public final class LoadRun {
  private static final int SECONDS_IN_ALL = 240;
  private static final int OUTAGE_FROM_SECOND = 110;
  private static final int OUTAGE_TO_SECOND = 120;
  private static final int KEYS = 1_000_000;
  private static final int CROWD_THREADS = 12;

  /** A fixed rate, so that the heap is judged under a steady load. */
  private static final int CROWD_PER_SECOND = 12_000;

  private final long startNanos = System.nanoTime();
  private final AtomicLong crowdRequests = new AtomicLong();
  private final Map<String, LongAdder> answers = new ConcurrentHashMap<>();

  /** When each admitted request of the greedy client was sent and answered, in seconds. */
  private final List<double[]> greedyAdmitted = new CopyOnWriteArrayList<>();

  private final List<Long> heapMegabytes = new ArrayList<>();
  private int reloadsSeen;

  private LoadRun() {}

  /** Takes the demo's WAR, and exits with 1 if a check fails. */
  public static void main(String[] args) throws Exception {
    java.util.logging.Logger.getLogger("")
        .getHandlers()[0]
        .setLevel(java.util.logging.Level.WARNING);
    boolean passed;
    try (RedisServer redis = RedisServer.start()) {
      LoadedDemo demo = new LoadedDemo(args[0], redis.uri());
      passed = new LoadRun().drive(demo, redis);
      demo.stop();
    }
    System.exit(passed ? 0 : 1);
  }

  private boolean drive(LoadedDemo demo, RedisServer redis) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<?>> clients = new ArrayList<>();
    clients.add(threads.submit(() -> call(demo, "greedy", 100)));
    clients.add(threads.submit(() -> call(demo, "polite", 15)));
    for (int i = 0; i < CROWD_THREADS; i++) {
      clients.add(threads.submit(() -> call(demo, "crowd", CROWD_PER_SECOND / CROWD_THREADS)));
    }
    for (int second = 10; second <= SECONDS_IN_ALL; second += 10) {
      sleepUntil(second);
      step(second, demo, redis);
    }
    for (Future<?> client : clients) {
      client.get();
    }
    threads.shutdown();
    return verdict();
  }

  private void step(int second, LoadedDemo demo, RedisServer redis) throws IOException {
    if (second == OUTAGE_FROM_SECOND) {
      redis.kill();
    } else if (second == OUTAGE_TO_SECOND) {
      redis.restart();
    }
    String inForce = String.valueOf(demo.limiter().management().getRules().get("reports"));
    reloadsSeen += second > 10 && inForce.contains("= " + (9 + second / 10) + "/min") ? 1 : 0;
    demo.writeRules(second / 10);
    if (second % 20 == 0) {
      System.gc();
      heapMegabytes.add(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20);
      RuleStats stats = requireNonNull(demo.limiter().stats().get("default"));
      System.out.printf(
          Locale.ROOT,
          "%3d s: %,10d requests, %,9d keys held, %,7d by fallback, heap %d MB%n",
          second,
          stats.admitted() + stats.refused(),
          stats.keysHeld(),
          stats.fallbackDecisions(),
          heapMegabytes.get(heapMegabytes.size() - 1));
    }
  }

  private boolean call(LoadedDemo demo, String client, int perSecond) throws IOException {
    try (Connection connection = new Connection(demo.port())) {
      for (long sent = 0; seconds() < SECONDS_IN_ALL; sent++) {
        sleepUntil((double) sent / perSecond);
        double from = seconds();
        int status =
            connection.get(
                client.equals("crowd") ? "key-" + crowdRequests.getAndIncrement() % KEYS : client);
        answers.computeIfAbsent(client + " " + status, unused -> new LongAdder()).increment();
        if (status == 200 && client.equals("greedy")) {
          greedyAdmitted.add(new double[] {from, seconds()});
        }
      }
    }
    return true;
  }

  private boolean verdict() {
    System.out.println("Answers: " + new TreeMap<>(answers));
    long before = busiestMinute(0, OUTAGE_FROM_SECOND);
    long after = busiestMinute(OUTAGE_TO_SECOND + 2, SECONDS_IN_ALL);
    long firstPlateau = Collections.max(heapMegabytes.subList(3, 6));
    long last = Collections.max(heapMegabytes.subList(9, 12));
    List<Boolean> checks =
        List.of(
            check(crowdRequests.get() >= KEYS, "every one of the million keys was used"),
            check(reloadsSeen == SECONDS_IN_ALL / 10 - 1, reloadsSeen + " reloads took effect"),
            check(
                Set.of("crowd 200", "polite 200", "greedy 200", "greedy 429")
                    .equals(answers.keySet()),
                "no 5xx, and only the greedy client was refused"),
            check(
                Math.max(before, after) <= 1050,
                "its busiest minutes outside the outage admitted " + before + " and " + after),
            check(
                last <= 1.1 * firstPlateau,
                "the heap peaked at "
                    + firstPlateau
                    + " MB in the second minute, and "
                    + last
                    + " MB in the last"));
    return !checks.contains(false);
  }

  /** Counts the requests that were both sent and answered within one minute of the period. */
  private long busiestMinute(double from, double to) {
    List<double[]> inPeriod =
        greedyAdmitted.stream().filter(call -> call[0] >= from && call[1] <= to).toList();
    return inPeriod.stream()
        .mapToLong(
            first ->
                inPeriod.stream()
                    .filter(call -> call[0] >= first[0] && call[1] < first[0] + 60)
                    .count())
        .max()
        .orElse(0);
  }

  private static boolean check(boolean holds, String what) {
    System.out.println((holds ? "ok: " : "FAILED: ") + what);
    return holds;
  }

  private double seconds() {
    return (System.nanoTime() - startNanos) / 1e9;
  }

  private void sleepUntil(double second) {
    while (seconds() < second) {
      LockSupport.parkNanos((long) ((second - seconds()) * 1e9));
    }
  }
}
