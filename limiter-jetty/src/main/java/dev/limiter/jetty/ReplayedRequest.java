package dev.limiter.jetty;

import dev.limiter.internal.http.ServerRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;

/** A request whose form is read ahead for the limiter. The application reads it again. */
final class ReplayedRequest extends Request.Wrapper {
  /** A copy, so that a form sent a byte at a time does not hold a network buffer for each. */
  private final ByteArrayOutputStream consumed = new ByteArrayOutputStream();

  private final Queue<Content.Chunk> replay = new ConcurrentLinkedQueue<>();
  private @Nullable Throwable failure;

  ReplayedRequest(Request request) {
    super(request);
  }

  /** Reads until the body ends, fails or is too large for a form, and then runs the next step. */
  void readAhead(Runnable next) {
    Content.Chunk end = null;
    while (end == null && consumed.size() <= ServerRequest.MAX_FORM_BYTES) {
      Content.Chunk chunk = super.read();
      if (chunk == null) {
        super.demand(() -> readAhead(next));
        return;
      }
      if (Content.Chunk.isFailure(chunk)) {
        failure = chunk.getFailure();
        end = chunk;
      } else {
        consumed.writeBytes(BufferUtil.toArray(chunk.getByteBuffer()));
        end = chunk.isLast() ? Content.Chunk.EOF : null;
        chunk.release();
      }
    }
    if (consumed.size() > 0) {
      replay.add(Content.Chunk.from(ByteBuffer.wrap(consumed.toByteArray()), false));
    }
    if (end != null) {
      replay.add(end);
    }
    next.run();
  }

  byte[] consumed() throws IOException {
    if (failure != null) {
      throw new IOException(failure);
    }
    return consumed.toByteArray();
  }

  @Override
  public Content.@Nullable Chunk read() {
    Content.Chunk chunk = replay.poll();
    return chunk != null ? chunk : super.read();
  }

  @Override
  public void demand(Runnable onContent) {
    if (replay.isEmpty()) {
      super.demand(onContent);
    } else {
      getContext().execute(onContent);
    }
  }

  @Override
  public boolean consumeAvailable() {
    replay.clear();
    return super.consumeAvailable();
  }

  @Override
  public void fail(Throwable cause) {
    replay.clear();
    super.fail(cause);
  }
}
