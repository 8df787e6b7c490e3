package dev.limiter.internal.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.limiter.http.HttpLimiter;
import dev.limiter.http.HttpLimiterMXBean;
import dev.limiter.http.RuleStats;
import dev.limiter.internal.Fields;
import dev.limiter.internal.MonotonicClock;
import dev.limiter.internal.ThreadTimer;
import dev.limiter.internal.Timer;
import dev.limiter.internal.WaitingRoom;
import dev.limiter.internal.memory.MemoryStore;
import java.lang.System.Logger;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What an {@link HttpLimiter} is made of, and what adapters ask of it. Thread-safe. */
public final class Engine implements AutoCloseable {
  static final Logger LOG = System.getLogger("dev.limiter");
  private static final VarHandle OF_LIMITER =
      Fields.handle(HttpLimiter.class, "engine", Engine.class);

  private final ThreadTimer ownTimer = new ThreadTimer();
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private final Stores.Opened store;
  private final LiveRules rules;
  private final WaitingRoom waitingRoom;
  private final Checker checker;
  private final Management management;

  /** Throws an IllegalArgumentException that names the setting, if one is bad. */
  public Engine(Setup setup) {
    List<Map.Entry<String, String>> entries = List.copyOf(setup.entries);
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

    Timer timer = requireNonNullElse(setup.timer, ownTimer);
    LongSupplier counting = requireNonNullElse(setup.epochNanos, new MonotonicClock());
    LongSupplier wall =
        requireNonNullElse(setup.epochNanos, () -> System.currentTimeMillis() * 1_000_000);
    store = Stores.open(global, setup.store, () -> new MemoryStore(counting, timer));
    try {
      Hooks hooks =
          new Hooks(setup.keyFunctions, setup.planFunctions, setup.refusalWriter, setup.listeners);
      waitingRoom = new WaitingRoom(store.store(), timer);
      Services services =
          new Services(store.store(), store.identity(), waitingRoom, maxKeys, wall, hooks);
      rules = new LiveRules(entries, settings, services);
      checker = new Checker(services);
      management = new Management(rules, services);
      if (jmx) {
        management.register(global.get("name", setup.defaultName, text -> text));
      }
    } catch (RuntimeException e) {
      release(store, ownTimer);
      throw e;
    }
    if (file != null) {
      file.watch(timer, rules::reload);
    }
  }

  /** Returns a limiter's engine, which its public API does not show. */
  public static Engine of(HttpLimiter limiter) {
    return (Engine) OF_LIMITER.get(requireNonNull(limiter, "limiter"));
  }

  /**
   * Gives a metrics library each rule's name and a source of its figures, once: at once for the
   * rules in force, and later for those that a reload or an annotation adds.
   */
  public void watchStats(BiConsumer<String, Supplier<RuleStats>> watcher) {
    rules.watch(watcher);
  }

  /** Runs a task when the limiter closes, or at once if it has. */
  @SuppressWarnings("FutureReturnValueIgnored") // Closing goes on whatever the task does.
  public void whenClosed(Runnable task) {
    closed.thenRun(task);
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
  public Verdict check(ServerRequest request, Endpoint endpoint) {
    return checker.check(request, rules.book(), endpoint);
  }

  /**
   * Does what {@link #check} does, without blocking. Cancelling the future gives up a wait. It may
   * complete on a timer or I/O thread, so move to another before running the application.
   */
  public CompletableFuture<Verdict> checkAsync(ServerRequest request, Endpoint endpoint) {
    return checker.checkAsync(request, rules.book(), endpoint);
  }

  /** Returns whether a check would call {@link ServerRequest#formBody}, so it can be read ahead. */
  public boolean needsFormBody(ServerRequest request, Endpoint endpoint) {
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

  /**
   * Returns the variables that the endpoint's limits ask of {@link ServerRequest#pathParameter}.
   */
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
    closed.complete(true);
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
}
