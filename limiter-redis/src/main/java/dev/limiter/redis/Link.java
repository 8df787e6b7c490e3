package dev.limiter.redis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.limiter.internal.ThreadTimer;
import dev.limiter.internal.Timer;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one working connection to Redis, and knows when there is none.
 *
 * <p>Any error or timeout ends the connection. Starting again from the URI is the one cure for a
 * dead socket, a frozen server and a demoted primary alike.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a dead connection to close.
final class Link implements Backend, AutoCloseable {
  private static final Logger LOG = System.getLogger("dev.limiter.redis");
  private static final Pattern BAD_SETUP =
      Pattern.compile(
          "WRONGPASS|NOAUTH|NOPERM|ERR AUTH|ERR DB index|ACL failure|user executing the script"
              + "|not allowed in cluster mode|Default RedisURI|RedisURI is not available");
  private static final long FIRST_RETRY_NANOS = MILLISECONDS.toNanos(50);
  private static final long LONGEST_RETRY_NANOS = SECONDS.toNanos(1);
  private static final long START_UP_NANOS = SECONDS.toNanos(10);

  private record Session(StatefulConnection<byte[], byte[]> connection, Batcher batcher) {}

  private final Connector connector;
  private final Script script;
  private final Timer timer;
  private final Duration timeout;
  private final RedisStore.OnFailure policy;

  /** Connecting blocks, so it has a thread of its own, which lives only during an outage. */
  private final ThreadTimer reconnects = new ThreadTimer();

  private volatile @Nullable Session session;
  private volatile boolean closed;
  private @Nullable Membership membership;
  private Runnable onRecovery = () -> {};

  // Guarded by this.
  private boolean loggedOutage;
  private boolean loggedBadSetup;

  Link(
      Connector connector,
      Script script,
      Timer timer,
      Duration timeout,
      RedisStore.OnFailure policy) {
    this.connector = connector;
    this.script = script;
    this.timer = timer;
    this.timeout = timeout;
    this.policy = policy;
  }

  /** Makes the first attempt, and throws if Redis says that the settings are wrong. */
  void start(Membership membership, Runnable onRecovery) {
    this.membership = membership;
    this.onRecovery = onRecovery;
    CompletableFuture<Optional<String>> badSetup = new CompletableFuture<>();
    reconnects.after(0, () -> attempt(Membership.FLEET_TAG, FIRST_RETRY_NANOS, badSetup));
    // An attempt that outlasts start-up reports a bad setup to the log instead.
    timer.after(START_UP_NANOS, () -> badSetup.complete(Optional.empty()));
    badSetup
        .join()
        .ifPresent(
            why -> {
              throw new IllegalArgumentException("Redis rejects the connection: " + why);
            });
  }

  private void attempt(
      String failedTag, long retryNanos, CompletableFuture<Optional<String>> startUp) {
    try {
      connect(failedTag, !startUp.isDone());
    } catch (ExecutionException | TimeoutException | RuntimeException e) {
      boolean badSetup = isBadSetup(e);
      if (badSetup && startUp.complete(Optional.of(describe(e)))) {
        return;
      }
      logOutage(e, badSetup);
      retry(failedTag, retryNanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    startUp.complete(Optional.empty());
  }

  private void retry(String failedTag, long retryNanos) {
    long jittered = retryNanos / 2 + ThreadLocalRandom.current().nextLong(retryNanos / 2);
    long nextNanos = Math.min(2 * retryNanos, LONGEST_RETRY_NANOS);
    reconnects.after(
        jittered, () -> attempt(failedTag, nextNanos, completedFuture(Optional.empty())));
  }

  private void connect(String failedTag, boolean starting)
      throws InterruptedException, ExecutionException, TimeoutException {
    StatefulConnection<byte[], byte[]> connection = connector.connect();
    try {
      // A heartbeat is a write, so it also proves that this is a primary with memory to spare.
      Membership fleet = requireNonNull(membership);
      boolean clustered = connection instanceof StatefulRedisClusterConnection;
      Duration patience = Collections.max(List.of(timeout, Connector.PATIENCE));
      Membership.Heartbeat first = fleet.heartbeat();
      List<Request.Answer> answers = call(connection, first.request(), patience);
      // With the script loaded, it must also be quick, or the next decision would only time out.
      call(
          connection,
          fleet.probe(clustered ? failedTag : Membership.FLEET_TAG),
          starting ? patience : timeout);
      Batcher batcher =
          new Batcher(
              batch -> script.run(connection, batch), clustered, timer, timeout, this::lose);
      fleet.rejoin(first, answers);
      open(new Session(connection, batcher));
    } finally {
      Session current = session;
      if (current == null || current.connection != connection) {
        connection.closeAsync();
      }
    }
  }

  private List<Request.Answer> call(
      StatefulConnection<byte[], byte[]> connection, Request request, Duration patience)
      throws InterruptedException, ExecutionException, TimeoutException {
    return script.run(connection, List.of(request)).get(patience.toNanos(), NANOSECONDS).get(0);
  }

  private void open(Session opened) {
    synchronized (this) {
      if (closed) {
        return;
      }
      session = opened;
      if (loggedOutage) {
        LOG.log(Level.INFO, "Redis is back");
      }
      loggedOutage = false;
      loggedBadSetup = false;
    }
    onRecovery.run();
  }

  private void lose(Throwable cause, String tag) {
    Session lost = session;
    session = null;
    if (lost != null) {
      lost.connection.closeAsync();
      logOutage(cause, false);
      retry(tag, FIRST_RETRY_NANOS);
    }
  }

  private synchronized void logOutage(Throwable cause, boolean badSetup) {
    if (!closed && (!loggedOutage || (badSetup && !loggedBadSetup))) {
      LOG.log(
          badSetup ? Level.ERROR : Level.WARNING,
          "Redis is down, so on-store-failure = %s applies until it is back: %s"
              .formatted(policy.name().toLowerCase(Locale.ROOT), describe(cause)));
    }
    loggedOutage = true;
    loggedBadSetup |= badSetup;
  }

  private static boolean isBadSetup(Throwable failure) {
    return causes(failure)
        .anyMatch(
            cause ->
                (cause instanceof SSLHandshakeException
                        && cause.getCause() instanceof java.security.GeneralSecurityException)
                    || BAD_SETUP.matcher(String.valueOf(cause.getMessage())).find());
  }

  /** Gives text alone, and no exception to chain, so that a password can be taken out of it. */
  private String describe(Throwable failure) {
    return connector.redact(
        causes(failure)
            .filter(
                cause ->
                    !(cause instanceof ExecutionException || cause instanceof CompletionException))
            .map(cause -> requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName()))
            .distinct()
            .limit(3)
            .collect(Collectors.joining(": ")));
  }

  private static Stream<Throwable> causes(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(10)
        .flatMap(cause -> Stream.concat(Stream.of(cause), Stream.of(cause.getSuppressed())));
  }

  @Override
  public boolean isUp() {
    return session != null;
  }

  /** Returns whether one request can only touch keys with the same tag. */
  boolean isClustered() {
    Session current = session;
    return current != null && current.connection instanceof StatefulRedisClusterConnection;
  }

  @Override
  public void enqueue(Request request) {
    Session current = session;
    if (current == null) {
      request.answers.completeExceptionally(new Request.Failure(false));
    } else {
      current.batcher.enqueue(request);
    }
  }

  @Override
  public void flush() {
    Session current = session;
    if (current != null) {
      current.batcher.flush();
    }
  }

  @Override
  public void close() {
    Session last;
    synchronized (this) {
      closed = true;
      last = session;
      session = null;
    }
    reconnects.close();
    if (last != null) {
      last.batcher.fail(new CancellationException(), Membership.FLEET_TAG);
      last.connection.close();
    }
    connector.close();
  }
}
