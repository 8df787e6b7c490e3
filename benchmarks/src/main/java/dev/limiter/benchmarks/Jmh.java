package dev.limiter.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs cases in fresh JVMs. */
final class Jmh {
  /** Parameters are names and values in turn. */
  record Case(Class<?> benchmark, int threads, List<Object> parameters) {
    Case(Class<?> benchmark, int threads, Object... parameters) {
      this(benchmark, threads, List.of(parameters));
    }

    Case with(String name, Object value) {
      return new Case(
          benchmark, threads, Stream.concat(parameters.stream(), Stream.of(name, value)).toList());
    }

    List<Case> withEach(String name, List<?> values) {
      return values.stream().map(value -> with(name, value)).toList();
    }
  }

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

  static List<Score> compare(List<Case> cases) {
    return Rounds.medians(cases, Jmh::run, Score::perSecond);
  }

  private static Score run(Case measured) {
    Class<?> benchmark = measured.benchmark;
    List<Object> parameters = measured.parameters;
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(Pattern.quote(benchmark.getName() + "."))
            .threads(measured.threads)
            .forks(1)
            .jvmArgs("-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch", "-XX:+UseTransparentHugePages")
            .warmupIterations(warmUpIterations(benchmark))
            .warmupTime(TimeValue.milliseconds(500))
            .measurementIterations(5)
            .measurementTime(TimeValue.milliseconds(200))
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    for (int i = 0; i < parameters.size(); i += 2) {
      options.param(parameters.get(i).toString(), parameters.get(i + 1).toString());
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
