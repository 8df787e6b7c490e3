package dev.limiter.redis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.limiter.internal.MonotonicClock;
import dev.limiter.internal.Text;
import dev.limiter.internal.ThreadTimer;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Counters;
import dev.limiter.spi.Outcome;
import dev.limiter.spi.Store;
import io.lettuce.core.RedisClient;
import io.lettuce.core.cluster.RedisClusterClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Counts in Redis 7 or Valkey, so that all nodes share one limit. Thread-safe; open one for the
 * application, and close it when the application stops.
 *
 * <pre>{@code
 * try (RedisStore redis = RedisStore.connect("redis://localhost")) {
 *   RateLimiter shared = RateLimiter.builder().name("api").limit("1000/min").store(redis).build();
 * }
 * }</pre>
 */
public final class RedisStore implements Store {
  /** What to do with requests while Redis is down. */
  public enum OnFailure {
    /** Each node enforces its share of the limit. */
    LOCAL,
    /** Everything is admitted. */
    ALLOW,
    /** Everything is refused; over HTTP, with 503. */
    REFUSE
  }

  private final ThreadTimer timer = new ThreadTimer();
  private final Link link;
  private final Node node;
  private final AtomicBoolean closed = new AtomicBoolean();

  private RedisStore(Builder builder, Connector connector) {
    KeyFormat keys = new KeyFormat(builder.prefix);
    link =
        new Link(
            connector, new Script(builder.testClock), timer, builder.timeout, builder.onFailure);
    LongSupplier clock = requireNonNullElse(builder.nodeClock, new MonotonicClock());
    Backend backend = new SlotSplitter(link);
    Membership membership =
        new Membership(backend, keys, clock, timer, builder.timeout, builder.usesCredit);
    node = new Node(backend, keys, membership, clock, timer, builder.onFailure);
    try {
      link.start(membership, node::recover);
    } catch (RuntimeException e) {
      link.close();
      timer.close();
      throw e;
    }
  }

  /**
   * Connects with the default settings. If Redis is down, it connects later.
   *
   * @param uri {@code redis://[[user]:password@]host[:port][/database]}, {@code rediss://} for TLS,
   *     or {@code redis-sentinel://host[:port][,host[:port]]#master}. A Cluster is recognised from
   *     any of its nodes, and several may be listed.
   * @throws IllegalArgumentException if the URI is malformed, or Redis rejects the credentials
   */
  public static RedisStore connect(String uri) {
    return builder().connect(uri);
  }

  /** Returns a builder, to choose a prefix, a timeout, a failure policy or a client. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public Counters counters(String name, Allowance allowance, long maxKeys) {
    return node.counters(name, allowance, maxKeys);
  }

  @Override
  public CompletableFuture<List<Outcome>> tryAcquireAll(List<Charge> charges) {
    return node.tryAcquireAll(charges);
  }

  @Override
  public CompletableFuture<List<Outcome>> peekAll(List<Charge> charges) {
    return node.peekAll(charges);
  }

  /** Reports the permits that Redis has not yet heard of, leaves the fleet, and disconnects. */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      offThread(
          () -> {
            node.leave().join();
            link.close();
            timer.close();
            return true;
          });
    }
  }

  /**
   * Netty leaves a thread-local on a thread that starts or stops it, which would pin a whole WAR.
   */
  private static <T> T offThread(Supplier<T> work) {
    try (ThreadTimer thread = new ThreadTimer()) {
      return CompletableFuture.supplyAsync(work, thread).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Sets up a {@link RedisStore}. */
  public static final class Builder {
    private static final Pattern PREFIX = Pattern.compile("[!-~&&[^{}]]{1,200}");

    private String prefix = "limiter";
    private Duration timeout = Duration.ofMillis(100);
    private OnFailure onFailure = OnFailure.LOCAL;
    private @Nullable LongSupplier testClock;
    private @Nullable LongSupplier nodeClock;
    private boolean usesCredit = true;

    private Builder() {}

    /**
     * Sets the namespace of the keys; {@code limiter} by default. Give each application its own.
     */
    public Builder prefix(String prefix) {
      if (!PREFIX.matcher(prefix).matches()) {
        throw new IllegalArgumentException(
            "the store-prefix " + Text.quote(prefix) + " must be ASCII, without spaces or braces");
      }
      this.prefix = prefix;
      return this;
    }

    /** Sets the longest that a decision waits for Redis; 100 ms by default. */
    public Builder timeout(Duration timeout) {
      if (timeout.isNegative() || timeout.isZero() || timeout.compareTo(Duration.ofHours(1)) > 0) {
        throw new IllegalArgumentException(
            "the store-timeout must be above zero and at most an hour");
      }
      this.timeout = timeout;
      return this;
    }

    /** Sets what happens while Redis is down; {@link OnFailure#LOCAL} by default. */
    public Builder onFailure(OnFailure onFailure) {
      this.onFailure = requireNonNull(onFailure, "onFailure");
      return this;
    }

    /** For tests: replaces the clocks of both Redis and this node, and makes every answer exact. */
    Builder fakeTime(LongSupplier epochNanos) {
      this.testClock = epochNanos;
      this.usesCredit = false;
      return nodeClock(epochNanos);
    }

    Builder nodeClock(LongSupplier epochNanos) {
      this.nodeClock = epochNanos;
      return this;
    }

    /** Connects as {@link RedisStore#connect} does. */
    public RedisStore connect(String uri) {
      RedisAddress address = RedisAddress.parse(uri);
      return offThread(() -> new RedisStore(this, new UriConnector(address)));
    }

    /**
     * Opens a connection of its own on your client, which must have a URI. You shut the client
     * down.
     */
    public RedisStore connect(RedisClient client) {
      return new RedisStore(this, () -> Connector.open(client));
    }

    /** Opens a connection of its own on your client. You shut the client down. */
    public RedisStore connect(RedisClusterClient client) {
      return new RedisStore(this, () -> Connector.open(client));
    }
  }
}
