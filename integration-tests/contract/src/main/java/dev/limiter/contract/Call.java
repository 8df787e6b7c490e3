package dev.limiter.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An HTTP/1.1 request on a socket of its own. Unlike a real client, it tidies nothing. */
public final class Call {
  private static final int TIMEOUT_MILLIS = 60_000;

  private final int port;
  private final StringBuilder head = new StringBuilder();
  private String body = "";

  Call(int port, String method, String target) {
    this.port = port;
    head.append(method).append(' ').append(target).append(" HTTP/1.1\r\n");
    header("Host", "localhost").header("Connection", "close");
  }

  /** Adds a header line. */
  public Call header(String name, Object value) {
    head.append(name).append(": ").append(value).append("\r\n");
    return this;
  }

  /** Sets the body. Each character is sent as one byte. */
  public Call body(String contentType, String text) {
    return header("Content-Type", contentType).header("Content-Length", text.length()).raw(text);
  }

  /** Sets a body that is sent in chunks, so that its length is not announced. */
  public Call chunks(String contentType, String... chunks) {
    String framed =
        Stream.concat(Stream.of(chunks), Stream.of(""))
            .map(chunk -> Integer.toHexString(chunk.length()) + "\r\n" + chunk + "\r\n")
            .collect(Collectors.joining());
    return header("Content-Type", contentType).header("Transfer-Encoding", "chunked").raw(framed);
  }

  /** Sets what follows the headers, and adds no header for it. */
  public Call raw(String text) {
    body = text;
    return this;
  }

  /** Sends the request, and leaves the socket to the caller. */
  public Socket open() throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(TIMEOUT_MILLIS);
    socket.getOutputStream().write((head + "\r\n" + body).getBytes(ISO_8859_1));
    return socket;
  }

  public Reply send() {
    try (Socket socket = open()) {
      return Reply.read(socket);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends the request on a thread of its own. */
  public CompletableFuture<Reply> sendAsync() {
    return CompletableFuture.supplyAsync(this::send, task -> new Thread(task, "caller").start());
  }

  public int status() {
    return send().status();
  }

  /** Sends the request several times, one after another. */
  public List<Integer> statuses(int times) {
    return Stream.generate(this::status).limit(times).toList();
  }
}
