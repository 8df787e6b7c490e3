package dev.limiter.redis;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Redis, as a node's logic sees it. Simulations put a model in its place. */
interface Backend {
  /** Returns false once a failure is known, until Redis has answered again. */
  boolean isUp();

  /**
   * Takes a request, to run after those already taken. Its answers come, or fail, within the
   * timeout. It is not sent before {@link #flush}, so this is quick, and completes nothing else.
   */
  void enqueue(Request request);

  /** Sends what can be sent. */
  void flush();

  /** Enqueues and flushes. */
  default CompletableFuture<List<Request.Answer>> submit(Request request) {
    enqueue(request);
    flush();
    return request.answers;
  }
}
