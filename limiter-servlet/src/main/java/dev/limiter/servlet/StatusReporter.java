package dev.limiter.servlet;

import dev.limiter.internal.http.Verdict;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Tells a verdict the response's final status, however the request ends. */
final class StatusReporter implements AsyncListener {
  private final Verdict verdict;
  private final HttpServletResponse response;

  StatusReporter(Verdict verdict, HttpServletResponse response) {
    this.verdict = verdict;
    this.response = response;
  }

  void doFilter(HttpServletRequest request, FilterChain chain)
      throws IOException, ServletException {
    boolean threw = true;
    try {
      chain.doFilter(request, response);
      threw = false;
    } finally {
      if (threw) {
        verdict.complete(response.isCommitted() ? response.getStatus() : 500);
      } else if (request.isAsyncStarted()) {
        request.getAsyncContext().addListener(this);
      } else {
        verdict.complete(response.getStatus());
      }
    }
  }

  @Override
  public void onComplete(AsyncEvent event) {
    verdict.complete(response.getStatus());
  }

  /** A new asynchronous cycle forgets the listeners of the last. */
  @Override
  public void onStartAsync(AsyncEvent event) {
    event.getAsyncContext().addListener(this);
  }

  @Override
  public void onTimeout(AsyncEvent event) {}

  @Override
  public void onError(AsyncEvent event) {}
}
