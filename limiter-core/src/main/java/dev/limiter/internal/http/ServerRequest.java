package dev.limiter.internal.http;

import dev.limiter.http.RequestView;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An HTTP request, as an adapter shows it to the {@link Engine}. */
public interface ServerRequest extends RequestView {
  /** The largest form body that a {@code form:} key reads. A larger one is answered with 413. */
  int MAX_FORM_BYTES = 64 * 1024;

  /** Returns the decoded path within the application by which the server routes, if it has one. */
  default @Nullable String routedPath() {
    return null;
  }

  @Override
  default @Nullable String pathParameter(String name) {
    return null;
  }

  /**
   * Returns the body, or at least its first {@link #MAX_FORM_BYTES} + 1 bytes, and leaves it for
   * the application to read again. It is called only for a URL-encoded form.
   */
  byte[] formBody() throws IOException;

  /** Sets a request attribute, which is how one adapter knows what another has charged. */
  void setAttribute(String name, Object value);

  /** Returns whether the application has already run for this request, and is passing it on. */
  default boolean isRedispatch() {
    return false;
  }

  /** Returns how many threads serve requests, if that is known. At most half of them may wait. */
  default int serverThreads() {
    return Integer.MAX_VALUE;
  }
}
