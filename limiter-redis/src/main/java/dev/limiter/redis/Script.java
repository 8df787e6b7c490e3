package dev.limiter.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.limiter.redis.Request.Answer;
import dev.limiter.redis.Request.Step;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Outcome;
import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.codec.Base16;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Calls limiter.lua: packs a batch of requests, and unpacks their answers. */
final class Script {
  private static final int REQUEST_BYTES = 3;
  private static final int STEP_BYTES = 49;
  private static final int ANSWER_BYTES = 33;

  private final byte[] source;
  private final byte[] digest;
  private final @Nullable LongSupplier testClock;

  /** Replies come in the order Redis ran the calls, even if a resend put one behind another. */
  private final AtomicLong answered = new AtomicLong();

  Script(@Nullable LongSupplier testClock) {
    try (InputStream lua = requireNonNull(Script.class.getResourceAsStream("limiter.lua"))) {
      this.source = lua.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    this.digest = Base16.digest(source).getBytes(US_ASCII);
    this.testClock = testClock;
  }

  /** Returns the answers of each request in turn, and completes none of the requests itself. */
  CompletableFuture<List<List<Answer>>> run(
      StatefulConnection<byte[], byte[]> connection, List<Request> batch) {
    return SentOnce.dispatch(connection, CommandType.EVALSHA, arguments(digest, batch))
        .exceptionallyCompose(
            failure ->
                // The cache was flushed, so nothing ran, and it is safe to send again.
                failure instanceof RedisNoScriptException
                    ? SentOnce.dispatch(connection, CommandType.EVAL, arguments(source, batch))
                    : CompletableFuture.failedFuture(failure))
        .thenApply(reply -> answers(batch, ByteBuffer.wrap(reply)));
  }

  /** Half of the tolerance sizes the sub-windows. The other half is the nodes' credit. */
  static long subWindowSlack(Allowance allowance) {
    return allowance.slack() / 2;
  }

  private CommandArgs<byte[], byte[]> arguments(byte[] script, List<Request> batch) {
    int steps = 0;
    boolean allSmall = true;
    for (Request request : batch) {
      for (Step step : request.steps) {
        steps++;
        allSmall &= step.allowance().kind() != Allowance.Kind.SLIDING;
      }
    }
    CommandArgs<byte[], byte[]> arguments =
        new CommandArgs<>(ByteArrayCodec.INSTANCE).add(script).add(steps);
    ByteBuffer packed = ByteBuffer.allocate(1 + batch.size() * REQUEST_BYTES + steps * STEP_BYTES);
    packed.put((byte) (allSmall ? 1 : 0));
    for (Request request : batch) {
      packed.put(request.verb.code).putShort((short) request.steps.size());
      for (Step step : request.steps) {
        Allowance allowance = step.allowance();
        arguments.addKey(step.key().name().getBytes(US_ASCII));
        packed
            .put(code(allowance.kind()))
            .putDouble((double) allowance.permits())
            .putDouble((double) NANOSECONDS.toMicros(allowance.windowNanos()))
            .putDouble((double) allowance.capacity())
            .putDouble((double) subWindowSlack(allowance))
            .putDouble((double) step.cost())
            .putDouble((double) step.extra());
      }
    }
    arguments.add(packed.array());
    return testClock == null
        ? arguments
        : arguments.add(NANOSECONDS.toMicros(testClock.getAsLong()));
  }

  private static byte code(Allowance.Kind kind) {
    return switch (kind) {
      case SLIDING -> 1;
      case WEIGHTED -> 2;
      case FIXED -> 3;
      case BUCKET -> 4;
    };
  }

  private List<List<Answer>> answers(List<Request> batch, ByteBuffer reply) {
    if (reply.remaining() < ANSWER_BYTES) {
      throw new IllegalStateException("the connection broke during a call");
    }
    List<List<Answer>> all = new ArrayList<>(batch.size());
    for (Request request : batch) {
      long order = answered.incrementAndGet();
      Answer[] answers = new Answer[request.steps.size()];
      for (int i = 0; i < answers.length; i++) {
        boolean fits = reply.get() != 0;
        long used = (long) reply.getDouble();
        long waitMicros = (long) reply.getDouble();
        long waitNanos = waitMicros < 0 ? Outcome.NEVER : waitMicros * 1000;
        answers[i] =
            new Answer(
                fits, used, waitNanos, (long) reply.getDouble(), (long) reply.getDouble(), order);
      }
      all.add(Arrays.asList(answers));
    }
    return all;
  }
}
