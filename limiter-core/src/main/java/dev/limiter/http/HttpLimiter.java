package dev.limiter.http;

import static java.util.Objects.requireNonNull;

import dev.limiter.Limit;
import dev.limiter.internal.Text;
import dev.limiter.internal.http.Engine;
import dev.limiter.internal.http.Setup;
import dev.limiter.spi.Store;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Applies rules to HTTP requests. Give it to an adapter, such as {@code RateLimitFilter}, and close
 * it when the application stops. Thread-safe.
 *
 * <pre>{@code
 * HttpLimiter limiter = HttpLimiter.builder()
 *     .set("limit", "1000/min")
 *     .set("key", "header:X-Api-Key")
 *     .build();
 * }</pre>
 */
public final class HttpLimiter implements AutoCloseable {
  private final Engine engine;

  private HttpLimiter(Engine engine) {
    this.engine = engine;
  }

  /** Returns a builder. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the figures of each rule that has a limit, by the rule's name. */
  public Map<String, RuleStats> stats() {
    return management().getStats();
  }

  /** Returns what JMX shows: the rules, the most refused keys, {@code peek} and {@code reset}. */
  public HttpLimiterMXBean management() {
    return engine.management();
  }

  /** Refuses waiting requests, stops the timer, leaves JMX, and closes a store that it opened. */
  @Override
  public void close() {
    engine.close();
  }

  /** Takes settings by name, and objects where text cannot serve. */
  public static final class Builder {
    private final Setup setup = new Setup();

    private Builder() {}

    /** Adds a setting, such as {@code limit} or {@code rule.login.path}. Each may be set once. */
    public Builder set(String name, String value) {
      setup.entries.add(
          Map.entry(name, requireNonNull(value, () -> "Setting " + Text.quote(name) + " is null")));
      return this;
    }

    /** Counts in this store. The caller closes it. */
    public Builder store(Store store) {
      setup.store = requireNonNull(store, "store");
      return this;
    }

    /** Replaces the clock, which gives nanoseconds since the epoch. Redis keeps its own. */
    public Builder epochNanos(LongSupplier epochNanos) {
      setup.epochNanos = requireNonNull(epochNanos, "epochNanos");
      return this;
    }

    /**
     * Finds a rule's key in code. If the function returns null or blank text, or throws, the
     * request is anonymous. Settings without a prefix make the rule named {@code default}.
     */
    public Builder keyFunction(String rule, Function<RequestView, @Nullable String> function) {
      setup.keyFunctions.put(Text.fold(rule), requireNonNull(function, "function"));
      return this;
    }

    /**
     * Finds a key's limits in code; an empty list is unlimited. If the function returns null or
     * throws, the rule's settings apply. It runs for every request, so cache slow look-ups.
     */
    public Builder planFunction(String rule, Function<String, @Nullable List<Limit>> function) {
      setup.planFunctions.put(Text.fold(rule), requireNonNull(function, "function"));
      return this;
    }

    /** Changes the response to refused requests. If it throws, the standard one is sent. */
    public Builder refusalWriter(Consumer<Refusal> writer) {
      setup.refusalWriter = requireNonNull(writer, "writer");
      return this;
    }

    /** Adds a listener for refusals. It must be quick; its failure is logged and ignored. */
    public Builder listener(Consumer<RefusalEvent> listener) {
      setup.listeners.add(requireNonNull(listener, "listener"));
      return this;
    }

    /**
     * Returns the limiter.
     *
     * @throws IllegalArgumentException naming the setting and the cause, if a setting is bad
     */
    public HttpLimiter build() {
      return new HttpLimiter(new Engine(setup));
    }
  }
}
