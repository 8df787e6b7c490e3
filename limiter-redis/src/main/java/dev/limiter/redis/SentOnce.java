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

/**
 * A command that reaches Redis at most once. By default Lettuce resends unanswered commands after
 * reconnecting, which would charge twice, and the options of a user's client are not ours to
 * change.
 */
final class SentOnce extends Command<byte[], byte[], byte[]> {
  private static final byte[] PING = "*1\r\n$4\r\nPING\r\n".getBytes(US_ASCII);

  private static final class Reply extends ByteArrayOutput<byte[], byte[]> {
    volatile boolean mayHaveRun;

    Reply() {
      super(ByteArrayCodec.INSTANCE);
    }

    @Override
    public void setError(ByteBuffer error) {
      super.setError(error);
      // A redirected command has not run, and Lettuce will send it to the right node.
      mayHaveRun = !getError().startsWith("MOVED") && !getError().startsWith("ASK");
    }
  }

  private final Reply reply;

  private SentOnce(CommandType type, Reply reply, CommandArgs<byte[], byte[]> arguments) {
    super(type, reply, arguments);
    this.reply = reply;
  }

  static CompletableFuture<byte[]> dispatch(
      StatefulConnection<byte[], byte[]> connection,
      CommandType type,
      CommandArgs<byte[], byte[]> arguments) {
    AsyncCommand<byte[], byte[], byte[]> command =
        new AsyncCommand<>(new SentOnce(type, new Reply(), arguments));
    try {
      connection.dispatch(command);
    } catch (RuntimeException e) {
      command.completeExceptionally(e);
    }
    return command;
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
