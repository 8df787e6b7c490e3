package dev.limiter.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.regex.Pattern;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs one case in fresh JVMs. BENCHMARK_FORKS says how many. */
final class Jmh {
  private static final int FORKS =
      Integer.parseInt(requireNonNullElse(System.getenv("BENCHMARK_FORKS"), "2"));

  /**
   * What one case measured.
   *
   * @param perSecond the median of the iterations, over all threads
   * @param bytes allocated by one call
   */
  record Score(double perSecond, double bytes) {
    double millions() {
      return perSecond / 1e6;
    }

    double nanos() {
      return 1e9 / perSecond;
    }
  }

  private Jmh() {}

  /** The more code a case runs, the longer the JIT takes to finish with it. */
  private static int warmUpIterations(Class<?> benchmark) {
    if (benchmark == CoreBenchmark.class) {
      return 3;
    }
    return benchmark == AdapterBenchmark.class ? 10 : 5;
  }

  /** Parameters are names and values in turn. */
  static Score run(Class<?> benchmark, int threads, Object... parameters) {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(Pattern.quote(benchmark.getName() + "."))
            .threads(threads)
            .forks(FORKS)
            .jvmArgs("-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch", "-XX:+UseTransparentHugePages")
            .warmupIterations(warmUpIterations(benchmark))
            .warmupTime(TimeValue.milliseconds(500))
            .measurementIterations(5)
            .measurementTime(TimeValue.milliseconds(200))
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    for (int i = 0; i < parameters.length; i += 2) {
      options.param(parameters[i].toString(), parameters[i + 1].toString());
    }
    try {
      RunResult result = new Runner(options.build()).runSingle();
      return new Score(
          result.getPrimaryResult().getStatistics().getPercentile(50),
          requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm")).getScore());
    } catch (RunnerException e) {
      throw new IllegalStateException(e);
    }
  }
}
