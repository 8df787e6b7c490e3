package dev.limiter.benchmarks;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.limiter.Limit;
import dev.limiter.internal.BoundLimit;
import dev.limiter.redis.RedisStore;
import dev.limiter.redis.testing.RedisServer;
import dev.limiter.spi.Counters;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/**
 * The reference workload: decisions offered at a fixed rate, over 100,000 skewed keys at 1,000/min,
 * each sent to a random node. Latency runs from when a decision was due to start, so a stall counts
 * against every decision that it held up.
 */
public final class RedisLatency {
  private static final int PER_SECOND = 50_000;
  private static final int WARM_UP_SECONDS = 20;
  private static final int MEASURED_SECONDS = 20;
  private static final List<Limit> LIMIT = Limit.parseAll("1000/min");

  private record Setting(String collector, int nodes) {}

  private record Result(
      double p50Millis, double p99Millis, double p999Millis, double waitedShare, double cpuLoad) {}

  private RedisLatency() {}

  static void run() {
    Table table =
        new Table(
            "Collector | Nodes | p50, ms | p99, ms | Its range | p99.9, ms | Waited for Redis | Both cores busy",
            "%s | %d | %.2f | %.2f | %.2f to %.2f | %.2f | %.1f%% | %.0f%%");
    List<Setting> settings =
        Stream.of("G1", "Z")
            .flatMap(collector -> Stream.of(1, 4, 20).map(nodes -> new Setting(collector, nodes)))
            .toList();
    List<List<Result>> results = Rounds.sorted(settings, RedisLatency::fork, Result::p99Millis);
    for (int i = 0; i < settings.size(); i++) {
      List<Result> all = results.get(i);
      Result median = Rounds.median(all);
      table.row(
          settings.get(i).collector,
          settings.get(i).nodes,
          median.p50Millis,
          median.p99Millis,
          all.get(0).p99Millis,
          all.get(all.size() - 1).p99Millis,
          median.p999Millis,
          100 * median.waitedShare,
          100 * median.cpuLoad);
    }
  }

  /** A pause of the collector holds up every decision, so each is measured, in a JVM of its own. */
  private static Result fork(Setting setting) {
    ProcessBuilder command =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms3g",
                "-Xmx3g",
                "-XX:+AlwaysPreTouch",
                "-XX:+Use" + setting.collector + "GC",
                "-cp",
                System.getProperty("java.class.path"),
                RedisLatency.class.getName(),
                Integer.toString(setting.nodes))
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    try {
      Process run = command.start();
      double[] figures = run.inputReader().lines().mapToDouble(Double::parseDouble).toArray();
      if (run.onExit().join().exitValue() != 0) {
        throw new IllegalStateException("The run failed: " + setting);
      }
      return new Result(figures[0], figures[1], figures[2], figures[3], figures[4]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Takes the number of nodes, and prints the figures of a result, one on each line. */
  public static void main(String[] args) {
    String[] sequence = Keys.skewed(Keys.addresses(100_000));
    int nodes = Integer.parseInt(args[0]);
    try (RedisServer redis = RedisServer.start()) {
      List<RedisStore> stores =
          Stream.generate(
                  () -> RedisStore.builder().timeout(Duration.ofSeconds(10)).connect(redis.uri()))
              .limit(nodes)
              .toList();
      List<List<BoundLimit>> limits =
          stores.stream().map(store -> BoundLimit.bindAll(store, "api", LIMIT, 1_000_000)).toList();
      offer(stores, limits, sequence, 0, WARM_UP_SECONDS);
      long waitsBefore = total(limits).storeWaits();
      var system =
          ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class);
      system.getCpuLoad();
      Histogram micros =
          offer(stores, limits, sequence, WARM_UP_SECONDS * PER_SECOND, MEASURED_SECONDS);
      if (total(limits).fallbackDecisions() > 0) {
        throw new IllegalStateException("A store fell back, so the figures would be wrong");
      }
      DoubleStream.of(
              micros.getValueAtPercentile(50) / 1e3,
              micros.getValueAtPercentile(99) / 1e3,
              micros.getValueAtPercentile(99.9) / 1e3,
              (double) (total(limits).storeWaits() - waitsBefore) / micros.getTotalCount(),
              system.getCpuLoad())
          .forEach(System.out::println);
      stores.stream()
          .map(store -> CompletableFuture.runAsync(store::close, task -> new Thread(task).start()))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  private static Counters.Stats total(List<List<BoundLimit>> limits) {
    return limits.stream()
        .map(bound -> bound.get(0).counters().stats())
        .reduce(Counters.Stats::plus)
        .orElseThrow();
  }

  private static Histogram offer(
      List<RedisStore> stores,
      List<List<BoundLimit>> limits,
      String[] sequence,
      int from,
      int seconds) {
    Histogram micros = new ConcurrentHistogram(MINUTES.toMicros(5), 2);
    int count = seconds * PER_SECOND;
    long startNanos = System.nanoTime();
    for (int i = 0; i < count; i++) {
      long dueNanos = startNanos + i * (SECONDS.toNanos(1) / PER_SECOND);
      for (long earlyNanos; (earlyNanos = dueNanos - System.nanoTime()) > 0; ) {
        LockSupport.parkNanos(earlyNanos);
      }
      int node = ThreadLocalRandom.current().nextInt(stores.size());
      String key = sequence[(from + i) % sequence.length];
      var unused =
          stores
              .get(node)
              .tryAcquireAll(BoundLimit.charges(limits.get(node), key, 1))
              .thenRun(() -> micros.recordValue((System.nanoTime() - dueNanos) / 1000));
    }
    RedisServer.await("every decision is answered", () -> micros.getTotalCount() == count);
    return micros;
  }
}
