package dev.limiter.servlet;

import dev.limiter.http.RequestView;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The bytes that the limiter has read, followed by whatever is left of the body. */
final class ReplayedStream extends ServletInputStream {
  /** As much as Tomcat parses by default. */
  private static final int MAX_PARSED_BYTES = 2 * 1024 * 1024;

  private final byte[] consumed;
  private final ByteArrayInputStream replay;
  private final ServletInputStream rest;

  /** Only a dry run lets a form through that was too large to read to its end. */
  private final boolean whole;

  ReplayedStream(byte[] consumed, ServletInputStream rest) {
    this.consumed = consumed;
    this.replay = new ByteArrayInputStream(consumed);
    this.rest = rest;
    this.whole = consumed.length <= RequestView.MAX_FORM_BYTES;
  }

  byte[] wholeForm() {
    try {
      return whole ? consumed : readNBytes(MAX_PARSED_BYTES);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public int read() throws IOException {
    return whole || replay.available() > 0 ? replay.read() : rest.read();
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    InputStream source = whole || replay.available() > 0 ? replay : rest;
    return length == 0 ? 0 : source.read(buffer, offset, length);
  }

  @Override
  public boolean isFinished() {
    return replay.available() == 0 && (whole || rest.isFinished());
  }

  @Override
  public boolean isReady() {
    return whole || replay.available() > 0 || rest.isReady();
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
            listener.onAllDataRead();
          }

          @Override
          public void onError(Throwable failure) {
            listener.onError(failure);
          }
        });
  }
}
