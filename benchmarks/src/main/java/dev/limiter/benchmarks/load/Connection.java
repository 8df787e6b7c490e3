package dev.limiter.benchmarks.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;

/** One kept-alive HTTP connection on loopback. It is lean, to leave the cores to the server. */
final class Connection implements AutoCloseable {
  private final Socket socket;
  private final BufferedReader in;

  Connection(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(30_000);
    in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
  }

  /** Returns the status. */
  int get(String apiKey) throws IOException {
    socket
        .getOutputStream()
        .write(
            ("GET / HTTP/1.1\r\nHost: localhost\r\nX-Api-Key: " + apiKey + "\r\n\r\n")
                .getBytes(US_ASCII));
    int status = Integer.parseInt(line().substring(9, 12));
    long bodyBytes = 0;
    for (String header = line(); !header.isEmpty(); header = line()) {
      bodyBytes =
          header.startsWith("Content-Length: ") ? Long.parseLong(header.substring(16)) : bodyBytes;
    }
    if (in.skip(bodyBytes) != bodyBytes) {
      throw new IOException("The body was cut short");
    }
    return status;
  }

  private String line() throws IOException {
    return requireNonNull(in.readLine(), "The server hung up");
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
