package dev.limiter.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/**
 * A proxy in front of Redis that can let one command run, and then cut the line before its reply.
 */
final class ReplyDropper implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicReference<String> trigger = new AtomicReference<>();

  ReplyDropper(int redisPort) throws IOException {
    var unused =
        threads.submit(
            () -> {
              while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), redisPort);
                AtomicBoolean doomed = new AtomicBoolean();
                threads.execute(() -> pump(client, server, text -> arm(text, doomed)));
                threads.execute(() -> pump(server, client, text -> !doomed.get()));
              }
            });
  }

  String uri() {
    return "redis://127.0.0.1:" + listener.getLocalPort();
  }

  void hangUpInsteadOfAnswering(String textInCommand) {
    trigger.set(textInCommand);
  }

  private boolean arm(String command, AtomicBoolean doomed) {
    String wanted = trigger.get();
    if (wanted != null && command.contains(wanted)) {
      trigger.set(null);
      doomed.set(true);
    }
    return true;
  }

  private static void pump(Socket from, Socket to, Predicate<String> passes) {
    byte[] buffer = new byte[65_536];
    try (from;
        to) {
      for (int length;
          (length = from.getInputStream().read(buffer)) > 0
              && passes.test(new String(buffer, 0, length, ISO_8859_1)); ) {
        to.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException e) {
      // The other direction has closed both sockets.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
