package dev.limiter.servlet;

import dev.limiter.internal.http.ServerRequest;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletRequest;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The bytes that the limiter has read, followed by whatever is left of the body. */
final class ReplayedStream extends ServletInputStream {
  /** As much as Tomcat parses by default. */
  private static final int MAX_PARSED_BYTES = 2 * 1024 * 1024;

  private final ServletRequest request;
  private final ServletInputStream rest;
  private final ByteArrayOutputStream consumed = new ByteArrayOutputStream();
  private ByteArrayInputStream replay = new ByteArrayInputStream(new byte[0]);

  /** Whether the replay is all there is. Only a dry run lets any other form through. */
  private boolean whole;

  /** A listener that must hear of the end of the body, once it has read that far. */
  private final AtomicReference<@Nullable ReadListener> awaitingEnd = new AtomicReference<>();

  ReplayedStream(ServletRequest request) throws IOException {
    this.request = request;
    this.rest = request.getInputStream();
  }

  /** Reads until the body ends or is too large for a form. Nothing is lost if it fails. */
  byte[] readAhead() throws IOException {
    byte[] buffer = new byte[1024];
    try {
      while (!whole && consumed.size() <= ServerRequest.MAX_FORM_BYTES) {
        int count = rest.read(buffer);
        whole = count < 0;
        consumed.write(buffer, 0, Math.max(0, count));
      }
      return consumed.toByteArray();
    } finally {
      replay = new ByteArrayInputStream(consumed.toByteArray());
    }
  }

  byte[] readForm() {
    try {
      return readNBytes(MAX_PARSED_BYTES);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public int read() throws IOException {
    return hasReplay() || whole ? replay.read() : rest.read();
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    InputStream source = hasReplay() || whole ? replay : rest;
    return length == 0 ? 0 : source.read(buffer, offset, length);
  }

  @Override
  public boolean isFinished() {
    return !hasReplay() && (whole || rest.isFinished());
  }

  @Override
  public boolean isReady() {
    return hasReplay() || whole || rest.isReady();
  }

  /** A listener that asks for more than the replay holds is done with what it has read. */
  private boolean hasReplay() {
    if (replay.available() > 0) {
      return true;
    }
    ReadListener listener = awaitingEnd.getAndSet(null);
    if (listener != null) {
      request.getAsyncContext().start(() -> announceEnd(listener));
    }
    return false;
  }

  private static void announceEnd(ReadListener listener) {
    try {
      listener.onAllDataRead();
    } catch (IOException | RuntimeException e) {
      listener.onError(e);
    }
  }

  /** The container calls back on its own threads, but knows nothing of the replayed bytes. */
  @Override
  public void setReadListener(ReadListener listener) {
    rest.setReadListener(
        new ReadListener() {
          @Override
          public void onDataAvailable() throws IOException {
            listener.onDataAvailable();
          }

          @Override
          public void onAllDataRead() throws IOException {
            if (replay.available() > 0) {
              listener.onDataAvailable();
            }
            awaitingEnd.set(listener);
            if (replay.available() == 0 && awaitingEnd.getAndSet(null) != null) {
              listener.onAllDataRead();
            }
          }

          @Override
          public void onError(Throwable failure) {
            listener.onError(failure);
          }
        });
  }
}
