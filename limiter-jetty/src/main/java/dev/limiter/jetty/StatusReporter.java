package dev.limiter.jetty;

import dev.limiter.internal.http.Verdict;
import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** Tells a verdict the status as it is sent, so a refund comes before the client's next request. */
final class StatusReporter extends HttpStream.Wrapper {
  private final Verdict verdict;

  StatusReporter(HttpStream stream, Verdict verdict) {
    super(stream);
    this.verdict = verdict;
  }

  @Override
  public void send(
      MetaData.Request request,
      MetaData.@Nullable Response response,
      boolean last,
      ByteBuffer content,
      Callback callback) {
    if (response != null && !HttpStatus.isInterim(response.getStatus())) {
      verdict.complete(response.getStatus());
    }
    super.send(request, response, last, content, callback);
  }
}
