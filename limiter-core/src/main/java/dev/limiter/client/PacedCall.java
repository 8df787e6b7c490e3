package dev.limiter.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpResponse.ResponseInfo;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One request, sent in its turn and again after each 429, while retries and time remain. */
@SuppressWarnings("FutureReturnValueIgnored") // Every failure is passed to the caller's future.
final class PacedCall<T> {
  private static final Set<String> SAFE_METHODS = Set.of("GET", "HEAD", "OPTIONS", "TRACE");

  private final Dispatcher dispatcher;
  private final String key;
  private final HttpClient client;
  private final HttpRequest request;
  private final BodyHandler<T> handler;
  private final int retries;
  private final long startNanos;

  PacedCall(
      Dispatcher dispatcher,
      String key,
      HttpClient client,
      HttpRequest request,
      BodyHandler<T> handler,
      int retries) {
    this.dispatcher = dispatcher;
    this.key = requireNonNull(key, "key");
    this.client = requireNonNull(client, "client");
    this.request = requireNonNull(request, "request");
    this.handler = requireNonNull(handler, "handler");
    // A body of unknown length is a stream, which the first attempt may have used up.
    boolean streamed = request.bodyPublisher().map(body -> body.contentLength() < 0).orElse(false);
    this.retries = streamed ? 0 : retries;
    this.startNanos = dispatcher.nanoTime();
  }

  HttpResponse<T> send() throws IOException, InterruptedException {
    for (int retriesLeft = retries; ; retriesLeft--) {
      Attempt attempt =
          new Attempt(dispatcher.acquire(key, waitLeft(), Turn.OWN_CALL), retriesLeft);
      try {
        HttpResponse<T> response = client.send(request, attempt);
        if (!attempt.discards(response)) {
          return response;
        }
      } finally {
        attempt.end();
      }
    }
  }

  CompletableFuture<HttpResponse<T>> sendAsync() {
    CompletableFuture<HttpResponse<T>> result = new CompletableFuture<>();
    awaitTurn(result, retries);
    return result;
  }

  private void awaitTurn(CompletableFuture<HttpResponse<T>> result, int retriesLeft) {
    CompletableFuture<Turn> turn =
        dispatcher.acquireAsync(key, waitLeft(), Turn.OWN_CALL, granted -> granted);
    link(
        turn,
        result,
        granted -> {
          if (result.isDone()) {
            dispatcher.giveBack(key, granted);
          } else {
            exchange(result, new Attempt(granted, retriesLeft));
          }
        });
  }

  private void exchange(CompletableFuture<HttpResponse<T>> result, Attempt attempt) {
    CompletableFuture<HttpResponse<T>> exchange;
    try {
      exchange = client.sendAsync(request, attempt);
    } catch (RuntimeException e) {
      exchange = CompletableFuture.failedFuture(e);
    }
    exchange.whenComplete((response, failure) -> attempt.end());
    link(
        exchange,
        result,
        response -> {
          if (attempt.discards(response)) {
            awaitTurn(result, attempt.retriesLeft - 1);
          } else if (!result.complete(response)) {
            release(response.body());
          }
        });
  }

  /** Runs the next step after this one. Failure flows to the result, and cancellation back. */
  private static <S> void link(
      CompletableFuture<S> step, CompletableFuture<?> result, Consumer<S> next) {
    step.thenAccept(next)
        .whenComplete(
            (done, failure) -> {
              if (failure != null) {
                result.completeExceptionally(requireNonNullElse(failure.getCause(), failure));
              }
            });
    result.whenComplete(
        (response, failure) -> {
          if (failure != null && !step.isDone()) {
            step.cancel(true);
          }
        });
  }

  private Duration waitLeft() {
    return dispatcher.maxWait().minusNanos(dispatcher.nanoTime() - startNanos);
  }

  /** Frees the connection behind a body that is still streaming. */
  @SuppressWarnings("unchecked") // The only publisher that HttpClient gives as a body.
  private static void release(@Nullable Object body) {
    if (body instanceof Flow.Publisher<?> publisher) {
      ((Flow.Publisher<List<ByteBuffer>>) publisher).subscribe(BodySubscribers.discarding());
    } else if (body instanceof AutoCloseable stream) {
      try {
        stream.close();
      } catch (Exception e) {
        System.getLogger(Pacer.class.getName()).log(Level.DEBUG, "Could not close a body", e);
      }
    }
  }

  /** Observes the answer as soon as its headers arrive, and hides a 429 that will be retried. */
  private final class Attempt implements BodyHandler<T> {
    final Turn turn;
    final int retriesLeft;
    final AtomicBoolean ended = new AtomicBoolean();
    volatile boolean wantsRetry;

    Attempt(Turn turn, int retriesLeft) {
      this.turn = turn;
      this.retriesLeft = retriesLeft;
    }

    @Override
    public BodySubscriber<T> apply(ResponseInfo info) {
      if (ended.compareAndSet(false, true)) {
        long pauseNanos = dispatcher.observe(key, turn, info.statusCode(), info.headers().map());
        wantsRetry =
            info.statusCode() == Feedback.TOO_MANY_REQUESTS
                && retriesLeft > 0
                && Duration.ofNanos(pauseNanos).compareTo(waitLeft()) < 0;
      }
      return wantsRetry && !mayHaveBeenApplied()
          ? BodySubscribers.replacing(null)
          : handler.apply(info);
    }

    /** A POST may be applied and redirected, and the 429 come from where it led. */
    private boolean mayHaveBeenApplied() {
      return client.followRedirects() != HttpClient.Redirect.NEVER
          && !SAFE_METHODS.contains(request.method());
    }

    /** Returns whether to send again, and if so releases the response. */
    boolean discards(HttpResponse<T> response) {
      if (!wantsRetry || (mayHaveBeenApplied() && wasRedirected(response))) {
        return false;
      }
      release(response.body());
      return true;
    }

    private boolean wasRedirected(HttpResponse<T> response) {
      return response
          .previousResponse()
          .map(previous -> previous.statusCode() / 100 == 3 || wasRedirected(previous))
          .orElse(false);
    }

    void end() {
      if (ended.compareAndSet(false, true)) {
        dispatcher.lost(key, turn);
      }
    }
  }
}
