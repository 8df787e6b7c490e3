package dev.limiter.internal.http;

import dev.limiter.Limit;
import dev.limiter.http.Refusal;
import dev.limiter.http.RefusalEvent;
import dev.limiter.http.RequestView;
import dev.limiter.internal.Throttle;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The application's own functions. When one fails, the request goes on without it. */
final class Hooks {
  final Map<String, Function<RequestView, @Nullable String>> keyFunctions;
  final Map<String, Function<String, @Nullable List<Limit>>> planFunctions;
  final @Nullable Consumer<Refusal> refusalWriter;
  final List<Consumer<RefusalEvent>> listeners;
  private final Throttle failureLog = new Throttle(System.nanoTime());

  Hooks(
      Map<String, Function<RequestView, @Nullable String>> keyFunctions,
      Map<String, Function<String, @Nullable List<Limit>>> planFunctions,
      @Nullable Consumer<Refusal> refusalWriter,
      List<Consumer<RefusalEvent>> listeners) {
    this.keyFunctions = Map.copyOf(keyFunctions);
    this.planFunctions = Map.copyOf(planFunctions);
    this.refusalWriter = refusalWriter;
    this.listeners = List.copyOf(listeners);
  }

  /** Returns null if the function fails. */
  <T, R> @Nullable R call(String what, Function<T, @Nullable R> function, T argument) {
    try {
      return function.apply(argument);
    } catch (Exception | LinkageError | AssertionError e) {
      if (failureLog.tryPass(System.nanoTime())) {
        Engine.LOG.log(Level.WARNING, "The " + what + " failed; going on without it", e);
      }
      return null;
    }
  }

  /** Returns whether the action succeeded. */
  <T> boolean run(String what, Consumer<T> action, T argument) {
    Function<T, @Nullable Boolean> function =
        value -> {
          action.accept(value);
          return true;
        };
    return call(what, function, argument) != null;
  }
}
