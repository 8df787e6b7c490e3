package dev.limiter.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.ByteArrayOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/**
 * A command that reaches Redis at most once. By default Lettuce resends unanswered commands after
 * reconnecting, which would charge twice, and the options of a user's client are not ours to
 * change.
 */
final class SentOnce extends Command<byte[], byte[], byte[]> {
  private static final byte[] PING = "*1\r\n$4\r\nPING\r\n".getBytes(US_ASCII);

  /** Errors that come before any write. After the first two, Lettuce sends to the right node. */
  private static final Pattern TURNED_AWAY =
      Pattern.compile("MOVED|ASK|TRYAGAIN|CLUSTERDOWN|LOADING|READONLY|OOM");

  /** Wraps the failure of a command that certainly changed nothing. */
  static final class NotRun extends RuntimeException {
    private static final long serialVersionUID = 1;

    NotRun(Throwable cause) {
      super(cause.getMessage(), cause, false, false);
    }

    /** Returns whether only these keys are affected, because their slot is on the move. */
    boolean isLocal() {
      return String.valueOf(getMessage()).startsWith("TRYAGAIN");
    }
  }

  private static final class Reply extends ByteArrayOutput<byte[], byte[]> {
    volatile boolean mayHaveRun;

    Reply() {
      super(ByteArrayCodec.INSTANCE);
    }

    @Override
    public void setError(ByteBuffer error) {
      super.setError(error);
      mayHaveRun = !TURNED_AWAY.matcher(getError()).lookingAt();
    }
  }

  private final Reply reply;

  private SentOnce(CommandType type, Reply reply, CommandArgs<byte[], byte[]> arguments) {
    super(type, reply, arguments);
    this.reply = reply;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The result carries both ends.
  static CompletableFuture<byte[]> dispatch(
      StatefulConnection<byte[], byte[]> connection,
      CommandType type,
      CommandArgs<byte[], byte[]> arguments) {
    Reply reply = new Reply();
    AsyncCommand<byte[], byte[], byte[]> command =
        new AsyncCommand<>(new SentOnce(type, reply, arguments));
    try {
      connection.dispatch(command);
    } catch (RuntimeException e) {
      command.completeExceptionally(e);
    }
    CompletableFuture<byte[]> result = new CompletableFuture<>();
    command.whenComplete(
        (value, failure) -> {
          if (failure == null) {
            result.complete(value);
          } else {
            result.completeExceptionally(reply.mayHaveRun ? failure : new NotRun(failure));
          }
        });
    return result;
  }

  @Override
  public void encode(ByteBuf buffer) {
    if (reply.mayHaveRun) {
      buffer.writeBytes(PING); // Keeps replies in step; the caller sees one too short to use.
    } else {
      reply.mayHaveRun = true;
      super.encode(buffer);
    }
  }
}
