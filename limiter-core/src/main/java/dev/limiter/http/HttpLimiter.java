package dev.limiter.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.limiter.Limit;
import dev.limiter.internal.MonotonicClock;
import dev.limiter.internal.Text;
import dev.limiter.internal.ThreadTimer;
import dev.limiter.internal.Timer;
import dev.limiter.internal.WaitingRoom;
import dev.limiter.internal.memory.MemoryStore;
import dev.limiter.spi.Store;
import java.lang.System.Logger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
 *
 * <p>Applications need only the builder, {@link #stats}, {@link #management} and {@link #close}.
 * The other methods are for adapters.
 */
public final class HttpLimiter implements AutoCloseable {
  static final Logger LOG = System.getLogger("dev.limiter");

  private final ThreadTimer ownTimer = new ThreadTimer();
  private final Stores.Opened store;
  private final LiveRules rules;
  private final WaitingRoom waitingRoom;
  private final Checker checker;
  private final Management management;

  private HttpLimiter(Builder builder) {
    List<Map.Entry<String, String>> entries = List.copyOf(builder.entries);
    Section fixed = new Settings(entries).global;
    RulesFile file = fixed.has("rules-file") ? fixed.require("rules-file", RulesFile::new) : null;
    Settings settings =
        LiveRules.merge(
            entries, file == null ? List.of() : fixed.require("rules-file", unused -> file.load()));
    Section global = settings.global;
    long maxKeys =
        global.get(
            "max-keys",
            MemoryStore.DEFAULT_MAX_KEYS,
            text -> Section.number(text, 1, Integer.MAX_VALUE));
    boolean jmx = global.get("jmx", true, Section::flag);

    Timer timer = requireNonNullElse(builder.timer, ownTimer);
    LongSupplier counting = requireNonNullElse(builder.epochNanos, new MonotonicClock());
    LongSupplier wall =
        requireNonNullElse(builder.epochNanos, () -> System.currentTimeMillis() * 1_000_000);
    store = Stores.open(global, builder.store, () -> new MemoryStore(counting, timer));
    try {
      Hooks hooks =
          new Hooks(
              builder.keyFunctions,
              builder.planFunctions,
              builder.refusalWriter,
              builder.listeners);
      waitingRoom = new WaitingRoom(store.store(), timer);
      Services services =
          new Services(store.store(), store.identity(), waitingRoom, maxKeys, wall, hooks);
      rules = new LiveRules(entries, settings, services);
      checker = new Checker(services);
      management = new Management(rules, services);
      if (jmx) {
        management.register(global.get("name", builder.name, text -> text));
      }
    } catch (RuntimeException e) {
      release(store, ownTimer);
      throw e;
    }
    if (file != null) {
      file.watch(timer, rules::reload);
    }
  }

  /** Returns a builder. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the figures of each rule that has a limit, by the rule's name. */
  public Map<String, RuleStats> stats() {
    return management.getStats();
  }

  /**
   * Gives a metrics library each rule's name and a source of its figures, once: at once for the
   * rules in force, and later for those that a reload or an annotation adds.
   */
  public void watchStats(BiConsumer<String, Supplier<RuleStats>> watcher) {
    rules.watch(watcher);
  }

  /** Returns what JMX shows: the rules, the most refused keys, {@code peek} and {@code reset}. */
  public HttpLimiterMXBean management() {
    return management;
  }

  /**
   * Charges a request to the rules that match it and to its endpoint's own limits, all or none. It
   * blocks while a rule's {@code wait} runs or Redis answers. A rule that has already been charged
   * for this request is not charged again.
   */
  public Verdict check(RequestView request, Endpoint endpoint) {
    return checker.check(request, rules.book(), endpoint);
  }

  /**
   * Does what {@link #check} does, without blocking. Cancelling the future gives up a wait. It may
   * complete on a timer or I/O thread, so move to another before running the application.
   */
  public CompletableFuture<Verdict> checkAsync(RequestView request, Endpoint endpoint) {
    return checker.checkAsync(request, rules.book(), endpoint);
  }

  /** Returns whether a check would call {@link RequestView#formBody}, so it can be read ahead. */
  public boolean needsFormBody(RequestView request, Endpoint endpoint) {
    return checker.needsFormBody(request, rules.book(), endpoint);
  }

  /** Returns whether a rule or one of the endpoint's limits has {@code ip} in its key. */
  public boolean needsAddress(Endpoint endpoint) {
    RuleBook book = rules.book();
    Stream<Quota> byPath =
        book.rules.values().stream()
            .filter(rule -> rule.paths == null || !rule.paths.isEmpty())
            .map(rule -> rule.quota);
    return book.enabled
        && Stream.concat(byPath, endpoint.quotas(book)).anyMatch(Quota::isKeyedByAddress);
  }

  /** Returns the variables that the endpoint's limits ask of {@link RequestView#pathParameter}. */
  public List<String> pathVariables(Endpoint endpoint) {
    return endpoint.quotas(rules.book()).flatMap(quota -> quota.pathVariables().stream()).toList();
  }

  /**
   * Returns an endpoint with a quota of its own. Endpoints declared under one name share it.
   *
   * @param name what headers and stats call it: ASCII without spaces, quotes or backslashes
   * @param limit as the {@code limit} setting
   * @param key as the {@code key} setting
   * @param cost the permits that a request spends
   * @throws IllegalArgumentException if a value is bad, or the name stands for something else
   */
  public Endpoint declare(String name, String limit, String key, long cost) {
    return rules.declare(name, limit, key, cost);
  }

  /**
   * Returns an endpoint that spends a configured rule's quota.
   *
   * @throws IllegalArgumentException if there is no such rule, or it can never afford the cost
   */
  public Endpoint spend(String rule, long cost) {
    return rules.spend(rule, cost);
  }

  /** Refuses waiting requests, stops the timer, leaves JMX, and closes a store that it opened. */
  @Override
  public void close() {
    management.unregister();
    waitingRoom.close();
    release(store, ownTimer);
  }

  private static void release(Stores.Opened store, ThreadTimer timer) {
    if (store.owned()) {
      store.store().close();
    }
    timer.close();
  }

  /** Takes settings by name, and objects where text cannot serve. */
  public static final class Builder {
    private final List<Map.Entry<String, String>> entries = new ArrayList<>();
    private final Map<String, Function<RequestView, @Nullable String>> keyFunctions =
        new HashMap<>();
    private final Map<String, Function<String, @Nullable List<Limit>>> planFunctions =
        new HashMap<>();
    private final List<Consumer<RefusalEvent>> listeners = new ArrayList<>();
    private String name = "default";
    private @Nullable Consumer<Refusal> refusalWriter;
    private @Nullable Store store;
    private @Nullable LongSupplier epochNanos;
    private @Nullable Timer timer;

    private Builder() {}

    /** Adds a setting, such as {@code limit} or {@code rule.login.path}. Each may be set once. */
    public Builder set(String name, String value) {
      entries.add(
          Map.entry(name, requireNonNull(value, () -> "Setting " + Text.quote(name) + " is null")));
      return this;
    }

    /** Names the limiter in JMX, unless the {@code name} setting does. */
    public Builder name(String name) {
      this.name = requireNonNull(name, "name");
      return this;
    }

    /** Counts in this store. The caller closes it. */
    public Builder store(Store store) {
      this.store = requireNonNull(store, "store");
      return this;
    }

    /** Replaces the clock, which gives nanoseconds since the epoch. Redis keeps its own. */
    public Builder epochNanos(LongSupplier epochNanos) {
      this.epochNanos = requireNonNull(epochNanos, "epochNanos");
      return this;
    }

    /**
     * Finds a rule's key in code. If the function returns null or blank text, or throws, the
     * request is anonymous. Settings without a prefix make the rule named {@code default}.
     */
    public Builder keyFunction(String rule, Function<RequestView, @Nullable String> function) {
      keyFunctions.put(Text.fold(rule), requireNonNull(function, "function"));
      return this;
    }

    /**
     * Finds a key's limits in code; an empty list is unlimited. If the function returns null or
     * throws, the rule's settings apply. It runs for every request, so cache slow look-ups.
     */
    public Builder planFunction(String rule, Function<String, @Nullable List<Limit>> function) {
      planFunctions.put(Text.fold(rule), requireNonNull(function, "function"));
      return this;
    }

    /** Changes the response to refused requests. If it throws, the standard one is sent. */
    public Builder refusalWriter(Consumer<Refusal> writer) {
      this.refusalWriter = requireNonNull(writer, "writer");
      return this;
    }

    /** Adds a listener for refusals. It must be quick; its failure is logged and ignored. */
    public Builder listener(Consumer<RefusalEvent> listener) {
      listeners.add(requireNonNull(listener, "listener"));
      return this;
    }

    Builder timer(Timer timer) {
      this.timer = timer;
      return this;
    }

    /**
     * Returns the limiter.
     *
     * @throws IllegalArgumentException naming the setting and the cause, if a setting is bad
     */
    public HttpLimiter build() {
      return new HttpLimiter(this);
    }
  }
}
