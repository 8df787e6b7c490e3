package dev.limiter.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A response as it came off the socket.
 *
 * @param status the status code
 * @param headerLines each header line, whole
 * @param body the body, read as UTF-8
 */
public record Reply(int status, List<String> headerLines, String body) {
  /** Reads until the server closes the connection. */
  public static Reply read(Socket socket) throws IOException {
    ByteArrayOutputStream received = new ByteArrayOutputStream();
    try {
      socket.getInputStream().transferTo(received);
    } catch (SocketException reset) {
      // A server that closes without reading the whole request resets the connection.
    }
    String text = received.toString(ISO_8859_1);
    int headEnd = text.indexOf("\r\n\r\n");
    if (headEnd < 0) {
      throw new EOFException("No response, only: " + text);
    }
    List<String> lines = text.substring(0, headEnd).lines().toList();
    String body = text.substring(headEnd + 4);
    boolean chunked = lines.stream().anyMatch("Transfer-Encoding: chunked"::equalsIgnoreCase);
    return new Reply(
        Integer.parseInt(lines.get(0).substring(9, 12)),
        lines.subList(1, lines.size()),
        new String((chunked ? joinChunks(body) : body).getBytes(ISO_8859_1), UTF_8));
  }

  private static String joinChunks(String framed) {
    StringBuilder body = new StringBuilder();
    for (int start = 0, sizeEnd; (sizeEnd = framed.indexOf("\r\n", start)) > start; ) {
      int end = sizeEnd + 2 + Integer.parseInt(framed, start, sizeEnd, 16);
      body.append(framed, sizeEnd + 2, end);
      start = end + 2;
    }
    return body.toString();
  }

  /** Returns the value of each line of a header. */
  public List<String> headers(String name) {
    return headerLines.stream()
        .filter(line -> line.regionMatches(true, 0, name + ":", 0, name.length() + 1))
        .map(line -> line.substring(name.length() + 1).strip())
        .toList();
  }

  /** Returns a header's value or null, and fails if the header was sent twice. */
  public String header(String name) {
    List<String> values = headers(name);
    assertThat(values).as(name).hasSizeLessThan(2);
    return values.isEmpty() ? null : values.get(0);
  }

  /** Returns what the {@code RateLimit} header says is left of a policy. */
  public long remaining(String policy) {
    Matcher item =
        Pattern.compile(Pattern.quote("\"" + policy + "\";r=") + "(\\d+)")
            .matcher(String.valueOf(header("RateLimit")));
    assertThat(item.find()).as("policy %s in %s", policy, this).isTrue();
    return Long.parseLong(item.group(1));
  }
}
