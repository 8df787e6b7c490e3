package dev.limiter.client;

import static java.util.Objects.requireNonNull;

import dev.limiter.Limit;
import dev.limiter.internal.MonotonicClock;
import dev.limiter.internal.ThreadTimer;
import dev.limiter.internal.Timer;
import dev.limiter.internal.WaitingRoom;
import dev.limiter.internal.memory.MemoryStore;
import dev.limiter.spi.Store;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Paces calls to someone else's rate-limited API, for each key. Thread-safe; make one for each API
 * and share it. It needs no closing.
 *
 * <pre>{@code
 * Pacer pacer = Pacer.of("2/s leaky-bucket burst=40");
 * HttpResponse<String> response = pacer.send(shop, httpClient, request, BodyHandlers.ofString());
 * }</pre>
 *
 * <p>It keeps to its limits, if it has any, and to what the responses' headers say. One refusal
 * pauses every caller on that key. With another HTTP client, call {@link #acquire} before each
 * request and {@link #observe(String, int, Map) observe} after it.
 */
public final class Pacer {
  final Dispatcher dispatcher;
  private final int retries;

  private Pacer(Builder builder) {
    Store store = builder.store != null ? builder.store : new MemoryStore(builder.epochNanos);
    dispatcher =
        new Dispatcher(
            store,
            new OwnLimits(store, builder.name, builder.limits, builder.maxKeys),
            builder.maxWait,
            builder.maxWaiters,
            builder.maxKeys,
            builder.epochNanos,
            builder.timer);
    retries = builder.retries;
  }

  /**
   * Returns a pacer for the server's limits, such as {@code 2/s leaky-bucket burst=40}.
   *
   * @throws IllegalArgumentException if the text is not a limit
   */
  public static Pacer of(String limits) {
    return builder().limit(limits).build();
  }

  /** Returns a pacer for the server's limits. */
  public static Pacer of(Limit... limits) {
    if (limits.length == 0) {
      throw new IllegalArgumentException(
          "No limit was given; to run on headers alone, use builder().build()");
    }
    return builder().limit(limits).build();
  }

  /** Returns a builder, to choose a store, the longest wait or retries, or to give no limit. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Sends a request in its turn, and again after a 429. It returns the last 429 when retries run
   * out, or at once if the pause is longer than the wait that is left. Nothing else is resent.
   *
   * @throws WaitTooLongException if no turn comes in time; the request has not been applied
   */
  public <T> HttpResponse<T> send(
      String key, HttpClient client, HttpRequest request, BodyHandler<T> handler)
      throws IOException, InterruptedException {
    return new PacedCall<>(dispatcher, key, client, request, handler, retries).send();
  }

  /** Does what {@link #send} does, without holding a thread. Cancelling it gives up its place. */
  public <T> CompletableFuture<HttpResponse<T>> sendAsync(
      String key, HttpClient client, HttpRequest request, BodyHandler<T> handler) {
    return new PacedCall<>(dispatcher, key, client, request, handler, retries).sendAsync();
  }

  /**
   * Waits for a turn to make one call.
   *
   * @throws WaitTooLongException at once, if the turn is known to be too far off
   * @throws InterruptedException if the thread is interrupted; nothing is charged
   */
  public void acquire(String key) throws InterruptedException {
    dispatcher.acquire(requireNonNull(key, "key"), dispatcher.maxWait(), threadId());
  }

  /**
   * Does what {@link #acquire} does, without holding a thread. It may complete on a thread that
   * serves other waiters, so chain slow work with an executor.
   */
  public CompletableFuture<@Nullable Void> acquireAsync(String key) {
    return dispatcher.<@Nullable Void>acquireAsync(
        requireNonNull(key, "key"), dispatcher.maxWait(), Turn.ANY_THREAD, turn -> null);
  }

  /** Learns from the response to a call. Call it for every response, as soon as it arrives. */
  public void observe(String key, int status, HttpHeaders headers) {
    observe(key, status, headers.map());
  }

  /** Learns from a response whose headers are a map, with names in any case. */
  public void observe(String key, int status, Map<String, ? extends List<String>> headers) {
    requireNonNull(headers, "headers");
    dispatcher.observe(key, dispatcher.claim(key, threadId()), status, headers);
  }

  private static long threadId() {
    return Integer.toUnsignedLong(System.identityHashCode(Thread.currentThread()));
  }

  /** Sets up a {@link Pacer}. Nothing is required: with no limit, it runs on headers alone. */
  public static final class Builder {
    private final List<Limit> limits = new ArrayList<>();
    private String name = "default";
    private @Nullable Store store;
    private Duration maxWait = Duration.ofMinutes(5);
    private int retries = 5;
    private int maxWaiters = WaitingRoom.DEFAULT_MAX_WAITERS;
    private long maxKeys = 100_000;
    private LongSupplier epochNanos = new MonotonicClock();
    private Timer timer = new ThreadTimer();

    private Builder() {}

    /** Adds the server's limits, such as {@code 10/s, 5000/hour}. Tolerance is never used. */
    public Builder limit(String limits) {
      return limit(Limit.parseAll(limits).toArray(Limit[]::new));
    }

    /** Adds the server's limits. */
    public Builder limit(Limit... limits) {
      Collections.addAll(this.limits, limits);
      return this;
    }

    /** Names the API. Pacers with the same name and store share their counts and pauses. */
    public Builder name(String name) {
      this.name = requireNonNull(name, "name");
      return this;
    }

    /** Keeps counts and pauses in this store, for every node to see. The caller closes it. */
    public Builder store(Store store) {
      this.store = requireNonNull(store, "store");
      return this;
    }

    /** Bounds one call's wait for turns, retries included; 5 minutes by default. */
    public Builder maxWait(Duration maxWait) {
      require(!maxWait.isNegative(), "maxWait must not be negative", maxWait);
      this.maxWait = maxWait;
      return this;
    }

    /** Sets how often {@code send} repeats a request that was answered 429; 5 by default. */
    public Builder retries(int retries) {
      require(retries >= 0, "retries must not be negative", retries);
      this.retries = retries;
      return this;
    }

    /** Bounds the callers waiting for a turn, over all keys; 10,000 by default. */
    public Builder maxWaiters(int maxWaiters) {
      require(maxWaiters >= 0, "maxWaiters must not be negative", maxWaiters);
      this.maxWaiters = maxWaiters;
      return this;
    }

    /** Bounds the keys held in memory; 100,000 by default. */
    public Builder maxKeys(long maxKeys) {
      require(maxKeys >= 1, "maxKeys must be at least 1", maxKeys);
      this.maxKeys = maxKeys;
      return this;
    }

    Builder clock(LongSupplier epochNanos, Timer timer) {
      this.epochNanos = epochNanos;
      this.timer = timer;
      return this;
    }

    /** Returns the pacer. */
    public Pacer build() {
      return new Pacer(this);
    }

    private static void require(boolean condition, String rule, Object value) {
      if (!condition) {
        throw new IllegalArgumentException(rule + ", but is " + value);
      }
    }
  }
}
