package dev.limiter.redis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.limiter.internal.Timer;
import dev.limiter.redis.Request.Answer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Coalescing, on one connection. While a call is on its way, new requests gather, and then share
 * the next. It lasts until the first error or timeout, which fails everything it holds.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Failures go to fail().
final class Batcher {
  /** Keeps one call to about a fifth of a millisecond of Redis's time. */
  static final int MAX_BATCH = 32;

  /**
   * Waiting for each reply would leave Redis idle while it travels. So a call may follow others,
   * but the further behind Redis is, the fuller the call must be.
   */
  private static final int GATHER_PER_CALL_IN_FLIGHT = 3;

  private static final int MAX_CALLS_IN_FLIGHT = 64;
  private static final int MAX_QUEUED = 100_000;

  private final Function<List<Request>, CompletableFuture<List<List<Answer>>>> script;
  private final boolean clustered;
  private final Timer timer;
  private final long timeoutNanos;
  private final BiConsumer<Throwable, String> onFailure;

  // Guarded by this.
  private final Queue<Request> queued = new ArrayDeque<>();
  private final Queue<List<Request>> inFlight = new ArrayDeque<>();
  private boolean sending;
  private boolean watching;
  private boolean failed;

  /** {@code onFailure} hears once of the cause, and of the tag of a key that it affected. */
  Batcher(
      Function<List<Request>, CompletableFuture<List<List<Answer>>>> script,
      boolean clustered,
      Timer timer,
      Duration timeout,
      BiConsumer<Throwable, String> onFailure) {
    this.script = script;
    this.clustered = clustered;
    this.timer = timer;
    this.timeoutNanos = timeout.toNanos();
    this.onFailure = onFailure;
  }

  synchronized void enqueue(Request request) {
    if (failed || queued.size() >= MAX_QUEUED) {
      request.answers.completeExceptionally(new Request.Failure(false));
      return;
    }
    request.submittedNanos = timer.nanoTime();
    queued.add(request);
    if (!watching) {
      watching = true;
      watch(timeoutNanos, true);
    }
  }

  /** One thread sends at a time, which keeps the requests in order. */
  void flush() {
    for (Collection<List<Request>> calls = nextCalls(false);
        !calls.isEmpty();
        calls = nextCalls(true)) {
      for (List<Request> batch : calls) {
        script.apply(batch).whenComplete((answers, failure) -> finish(batch, answers, failure));
      }
    }
  }

  private synchronized Collection<List<Request>> nextCalls(boolean isSender) {
    if (sending && !isSender) {
      return List.of();
    }
    int worthACall = Math.min(MAX_BATCH, 1 + GATHER_PER_CALL_IN_FLIGHT * inFlight.size());
    sending = queued.size() >= worthACall && inFlight.size() < MAX_CALLS_IN_FLIGHT;
    if (!sending) {
      return List.of();
    }
    List<Request> batch = new ArrayList<>();
    for (int steps = 0; steps < MAX_BATCH && !queued.isEmpty(); ) {
      steps += queued.element().steps.size();
      batch.add(queued.remove());
    }
    Collection<List<Request>> calls =
        clustered
            ? batch.stream()
                .collect(
                    Collectors.groupingBy(Request::tag, LinkedHashMap::new, Collectors.toList()))
                .values()
            : List.of(batch);
    inFlight.addAll(calls);
    return calls;
  }

  private void finish(
      List<Request> batch, @Nullable List<List<Answer>> answers, @Nullable Throwable failure) {
    if (answers == null) {
      reject(
          batch,
          requireNonNull(failure instanceof CompletionException ? failure.getCause() : failure));
    } else if (land(batch)) {
      flush();
      for (int i = 0; i < batch.size(); i++) {
        batch.get(i).answers.complete(answers.get(i));
      }
    }
  }

  private void reject(List<Request> batch, Throwable cause) {
    boolean unharmed = cause instanceof SentOnce.NotRun && land(batch);
    if (cause instanceof SentOnce.NotRun notRun && notRun.isLocal()) {
      flush();
    } else {
      fail(cause, batch.get(0).tag());
    }
    if (unharmed) {
      batch.forEach(request -> request.answers.completeExceptionally(new Request.Failure(false)));
    }
  }

  private synchronized boolean land(List<Request> batch) {
    return inFlight.remove(batch);
  }

  /** One timer follows the oldest request, instead of one timer for each. */
  private void watch(long delayNanos, boolean mayExtend) {
    long dueNanos = timer.nanoTime() + delayNanos;
    timer.after(delayNanos, () -> checkOldest(dueNanos, mayExtend));
  }

  private void checkOldest(long dueNanos, boolean mayExtend) {
    Request oldest;
    synchronized (this) {
      oldest = inFlight.isEmpty() ? queued.peek() : inFlight.element().get(0);
      watching = oldest != null;
    }
    if (oldest == null) {
      return;
    }
    long nowNanos = timer.nanoTime();
    long leftNanos = oldest.submittedNanos + timeoutNanos - nowNanos;
    if (leftNanos > 0) {
      watch(leftNanos, true);
    } else if (mayExtend && nowNanos - dueNanos > timeoutNanos / 20) {
      // This JVM was paused, not Redis. The reply may be waiting in the socket.
      watch(timeoutNanos / 2, false);
    } else {
      fail(
          new TimeoutException("no answer in " + NANOSECONDS.toMillis(timeoutNanos) + " ms"),
          oldest.tag());
    }
  }

  void fail(Throwable cause, String tag) {
    List<Request> sent;
    List<Request> unsent;
    synchronized (this) {
      if (failed) {
        return;
      }
      failed = true;
      sent = inFlight.stream().flatMap(List::stream).toList();
      unsent = List.copyOf(queued);
      inFlight.clear();
      queued.clear();
    }
    onFailure.accept(cause, tag);
    sent.forEach(request -> request.answers.completeExceptionally(new Request.Failure(true)));
    unsent.forEach(request -> request.answers.completeExceptionally(new Request.Failure(false)));
  }
}
