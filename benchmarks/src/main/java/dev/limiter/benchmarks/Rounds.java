package dev.limiter.benchmarks;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * Measures the subjects of a comparison in turn, again and again, so that a machine whose speed
 * drifts treats them alike. BENCHMARK_ROUNDS says how often.
 */
final class Rounds {
  private static final int COUNT =
      Integer.parseInt(requireNonNullElse(System.getenv("BENCHMARK_ROUNDS"), "3"));

  private Rounds() {}

  /** Returns each subject's results, from the lowest figure to the highest. */
  static <S, R> List<List<R>> sorted(
      List<S> subjects, Function<S, R> measure, ToDoubleFunction<R> figure) {
    List<List<R>> results = subjects.stream().<List<R>>map(unused -> new ArrayList<>()).toList();
    for (int round = 0; round < COUNT; round++) {
      for (int i = 0; i < subjects.size(); i++) {
        results.get(i).add(measure.apply(subjects.get(i)));
      }
    }
    results.forEach(own -> own.sort(Comparator.comparingDouble(figure)));
    return results;
  }

  static <S, R> List<R> medians(
      List<S> subjects, Function<S, R> measure, ToDoubleFunction<R> figure) {
    return sorted(subjects, measure, figure).stream().map(Rounds::median).toList();
  }

  static <R> R median(List<R> sorted) {
    return sorted.get(sorted.size() / 2);
  }
}
