package dev.limiter.redis.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A real Redis on a free loopback port. REDIS_SERVER names another program, such as valkey-server.
 */
public final class RedisServer implements AutoCloseable {
  private static final String PROGRAM =
      requireNonNullElse(System.getenv("REDIS_SERVER"), "redis-server");

  private final int port = freePort();
  private final Path folder;
  private final List<String> command = new ArrayList<>();
  private final Thread killer = new Thread(this::kill);
  private volatile Process process;

  /** Does not start it yet. Each line of settings is as in redis.conf. */
  public RedisServer(String... settings) {
    try {
      folder = Files.createTempDirectory("redis");
      List<String> lines =
          new ArrayList<>(List.of("bind 127.0.0.1", "port " + port, "save \"\"", "dir " + folder));
      lines.addAll(List.of(settings));
      command.addAll(List.of(PROGRAM, Files.write(folder.resolve("redis.conf"), lines).toString()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (Stream.of(settings).anyMatch(line -> line.startsWith("sentinel "))) {
      command.add("--sentinel");
    }
    Runtime.getRuntime().addShutdownHook(killer);
  }

  public static RedisServer start(String... settings) {
    return new RedisServer(settings).restart();
  }

  static boolean isInstalled() {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .anyMatch(folder -> Files.isExecutable(Path.of(folder).resolve(PROGRAM)));
  }

  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for something that another process, or a real timer, will bring about. */
  public static void await(String what, BooleanSupplier condition) {
    long deadlineNanos = System.nanoTime() + SECONDS.toNanos(40);
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadlineNanos > 0) {
        throw new AssertionError("Gave up waiting until " + what);
      }
      LockSupport.parkNanos(10_000_000);
    }
  }

  public int port() {
    return port;
  }

  public String uri() {
    return "redis://127.0.0.1:" + port;
  }

  /** Starts it, empty, on the same port as before. */
  public RedisServer restart() {
    kill();
    try {
      process =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("log").toFile())
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    await("Redis listens", this::listens);
    return this;
  }

  private boolean listens() {
    try {
      call("PING");
      return true;
    } catch (UncheckedIOException e) {
      return false;
    }
  }

  public void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  /** Stops the process, and leaves its sockets open. */
  public void freeze() {
    signal("STOP");
  }

  public void thaw() {
    signal("CONT");
  }

  private void signal(String name) {
    try {
      new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().onExit().join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a command on a new connection. Each byte is one char, and a list is one item a line. */
  public String call(String... words) {
    StringBuilder request = new StringBuilder("*" + words.length + "\r\n");
    Stream.of(words).forEach(word -> request.append("$" + word.length() + "\r\n" + word + "\r\n"));
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(20_000);
      socket.getOutputStream().write(request.toString().getBytes(ISO_8859_1));
      return reply(new java.io.BufferedInputStream(socket.getInputStream()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Returns a number from INFO, such as {@code connected_clients} or {@code cmdstat_evalsha:calls}.
   */
  public long info(String name) {
    Matcher found =
        Pattern.compile("(?m)^" + name + "[:=](\\d+)").matcher(call("INFO", "everything"));
    return found.find() ? Long.parseLong(found.group(1)) : 0;
  }

  private static String reply(InputStream in) throws IOException {
    int type = in.read();
    StringBuilder line = new StringBuilder();
    for (int next; (next = in.read()) != '\n'; line.append((char) next)) {
      if (next < 0) {
        throw new IOException("Redis hung up");
      }
    }
    String text = line.toString().strip();
    if (type == '$' && !text.equals("-1")) {
      int length = Integer.parseInt(text);
      return new String(in.readNBytes(length + 2), 0, length, ISO_8859_1);
    }
    StringJoiner items = new StringJoiner("\n");
    for (int i = 0; type == '*' && i < Integer.parseInt(text); i++) {
      items.add(reply(in));
    }
    return type == '*' ? items.toString() : text;
  }

  @Override
  public void close() {
    kill();
    Runtime.getRuntime().removeShutdownHook(killer);
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
