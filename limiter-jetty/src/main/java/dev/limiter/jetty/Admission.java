package dev.limiter.jetty;

import dev.limiter.internal.http.Verdict;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** Takes an admitted request through the wrapped handler, and looks after its quota headers. */
final class Admission extends Callback.Nested {
  private final Verdict verdict;
  private final Request request;
  private final Response response;

  /** The values that an outer limiter had written. */
  private @Nullable List<HttpField> replaced;

  Admission(Verdict verdict, Request request, Response response, Callback callback) {
    super(callback);
    this.verdict = verdict;
    this.request = request;
    this.response = response;
  }

  boolean passTo(@Nullable Handler next) throws Exception {
    verdict.writeHeaders(this::setHeader);
    if (verdict.awaitsStatus()) {
      request.addHttpStreamWrapper(stream -> new StatusReporter(stream, verdict));
    }
    try {
      if (next != null && next.handle(request, response, this)) {
        return true;
      }
    } catch (Throwable failure) {
      keepHeadersOnErrorPage();
      throw failure;
    }
    undoHeaders();
    return false;
  }

  @Override
  public void failed(Throwable failure) {
    keepHeadersOnErrorPage();
    super.failed(failure);
  }

  private void setHeader(String name, String value) {
    HttpFields.Mutable headers = response.getHeaders();
    HttpField earlier = headers.getField(name);
    if (earlier == null) {
      headers.add(name, value);
    } else {
      replaced = replaced == null ? new ArrayList<>() : replaced;
      replaced.add(earlier);
      headers.put(name, value);
    }
  }

  /** A handler that declines a request must leave the response as it found it. */
  private void undoHeaders() {
    verdict.writeHeaders((name, value) -> response.getHeaders().remove(name));
    if (replaced != null) {
      replaced.forEach(response.getHeaders()::put);
    }
  }

  /** Jetty answers a failure with a fresh response, which only the stream gets to see. */
  private void keepHeadersOnErrorPage() {
    Verdict latest = Verdict.latest(new JettyRequestView(request));
    try {
      request.addHttpStreamWrapper(
          stream ->
              new HttpStream.Wrapper(stream) {
                @Override
                public void prepareResponse(HttpFields.Mutable headers) {
                  latest.writeHeaders(headers::put);
                  super.prepareResponse(headers);
                }
              });
    } catch (IllegalStateException completed) {
      // The response has gone, so there will be no error page.
    }
  }
}
