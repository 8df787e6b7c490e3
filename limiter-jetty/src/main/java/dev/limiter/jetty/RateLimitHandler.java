package dev.limiter.jetty;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.limiter.http.HttpLimiter;
import dev.limiter.internal.http.Endpoint;
import dev.limiter.internal.http.Engine;
import dev.limiter.internal.http.Verdict;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.Graceful;
import org.jspecify.annotations.Nullable;

/**
 * Answers 429 to clients that are over their limit, and passes the others to the handler that it
 * wraps. It holds no thread while it reads a form, asks Redis or makes a request wait.
 *
 * <p>Paths in rules are relative to the context that this handler is in. When it stops or shuts
 * down, waiting requests are answered 503. The caller closes the limiter.
 */
public final class RateLimitHandler extends Handler.Wrapper implements Graceful {
  /** What is left of {@link #handle}, to be done later. */
  private interface Step {
    boolean handle() throws Exception;
  }

  private final Engine engine;
  private final Set<CompletableFuture<Verdict>> undecided = ConcurrentHashMap.newKeySet();
  private volatile boolean shutdown;

  /** Creates a handler that wraps nothing until {@link #setHandler} is called. */
  public RateLimitHandler(HttpLimiter limiter) {
    this(limiter, null);
  }

  /** Creates a handler that wraps another. */
  public RateLimitHandler(HttpLimiter limiter, @Nullable Handler handler) {
    super(handler);
    this.engine = Engine.of(limiter);
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws Exception {
    JettyRequestView view = new JettyRequestView(request);
    if (!engine.needsFormBody(view, Endpoint.NONE)) {
      return check(view, response, callback);
    }
    ReplayedRequest replayed = new ReplayedRequest(request);
    JettyRequestView withForm = new JettyRequestView(replayed);
    // Even a form that has already arrived cannot be handed back, for its bytes have been taken.
    replayed.readAhead(
        () -> finish(replayed, response, callback, () -> check(withForm, response, callback)));
    return true;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The action answers the request in every case.
  private boolean check(JettyRequestView view, Response response, Callback callback)
      throws Exception {
    Request request = view.unwrap();
    CompletableFuture<Verdict> verdict = engine.checkAsync(view, Endpoint.NONE);
    if (verdict.isDone()) {
      return apply(verdict.join(), request, response, callback);
    }
    undecided.add(verdict);
    request.addFailureListener(goneOrTimedOut -> verdict.cancel(false));
    if (shutdown) {
      verdict.cancel(false);
    }
    verdict.whenComplete((done, failure) -> resume(verdict, request, response, callback));
    return true;
  }

  /** Leaves the limiter's timer or I/O thread for one of the server's. */
  @SuppressWarnings("CollectionUndefinedEquality") // Identity is meant.
  private void resume(
      CompletableFuture<Verdict> verdict, Request request, Response response, Callback callback) {
    undecided.remove(verdict);
    if (verdict.isCancelled()) {
      unavailable(response, callback);
      return;
    }
    Step step = () -> apply(verdict.join(), request, response, callback);
    Runnable task = () -> finish(request, response, callback, step);
    try {
      getServer().getContext().execute(() -> request.getContext().run(task, request));
    } catch (RejectedExecutionException stoppedOrFull) {
      unavailable(response, callback);
    }
  }

  private static void unavailable(Response response, Callback callback) {
    answer(response, HttpStatus.SERVICE_UNAVAILABLE_503, BufferUtil.EMPTY_BUFFER, callback);
  }

  private static void answer(Response response, int status, ByteBuffer body, Callback callback) {
    // Jetty closes a connection whose request is unread, so the client must be told not to reuse
    // it.
    Request request = response.getRequest();
    if (!request.consumeAvailable()
        && request.getConnectionMetaData().getHttpVersion() == HttpVersion.HTTP_1_1) {
      response.getHeaders().put(HttpFields.CONNECTION_CLOSE);
    }
    response.setStatus(status);
    response.write(true, body, callback);
  }

  /** Does what Jetty would with the result of {@link #handle}, once that has returned true. */
  private void finish(Request request, Response response, Callback callback, Step step) {
    try {
      if (!step.handle() && !offerToLaterHandlers(request, response, callback)) {
        Response.writeError(request, response, callback, HttpStatus.NOT_FOUND_404);
      }
    } catch (Throwable failure) {
      callback.failed(failure);
    }
  }

  /**
   * The sequence around this handler has moved on, so a request declined late is passed along here.
   */
  private boolean offerToLaterHandlers(Request request, Response response, Callback callback)
      throws Exception {
    for (Handler.Sequence sequence : getServer().getDescendants(Handler.Sequence.class)) {
      List<Handler> siblings = sequence.getHandlers();
      int place = siblings.indexOf(this);
      for (int i = place + 1; place >= 0 && i < siblings.size(); i++) {
        if (siblings.get(i).handle(request, response, callback)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean apply(Verdict verdict, Request request, Response response, Callback callback)
      throws Exception {
    if (verdict.allowed()) {
      return new Admission(verdict, request, response, callback).passTo(getHandler());
    }
    verdict.writeHeaders(response.getHeaders()::put);
    answer(response, verdict.status(), ByteBuffer.wrap(verdict.body()), callback);
    return true;
  }

  @Override
  public CompletableFuture<Void> shutdown() {
    shutdown = true;
    undecided.forEach(verdict -> verdict.cancel(false));
    return completedFuture(null);
  }

  @Override
  public boolean isShutdown() {
    return shutdown;
  }

  @Override
  protected void doStart() throws Exception {
    shutdown = false;
    super.doStart();
  }

  @Override
  protected void doStop() throws Exception {
    shutdown().join();
    super.doStop();
  }
}
