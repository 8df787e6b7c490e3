package dev.limiter.internal.http;

import dev.limiter.internal.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the hops of a forwarding header from right to left. Proxies append, so what a client wrote,
 * such as an unclosed quote, is reached last and cannot swallow what they added.
 */
final class ForwardedHops {
  private final List<String> lines;
  private final boolean rfc7239;
  private int lineIndex;
  private String line = "";
  private int end;

  ForwardedHops(List<String> lines, boolean rfc7239) {
    this.lines = lines;
    this.rfc7239 = rfc7239;
    this.lineIndex = lines.size();
  }

  /** Returns the next hop's text, which may be no address at all, or null after the last. */
  @Nullable String next() {
    while (end > 0 || lineIndex > 0) {
      if (end <= 0) {
        line = lines.get(--lineIndex);
        end = line.length();
      }
      int comma = rfc7239 ? lastUnquoted(line, ',', end) : line.lastIndexOf(',', end - 1);
      int start = comma + 1;
      while (start < end && line.charAt(start) == ' ') {
        start++;
      }
      String element = Text.strip(line.substring(start, end));
      end = comma;
      if (!element.isEmpty()) {
        return rfc7239 ? forParameter(element) : element;
      }
    }
    return null;
  }

  private static String forParameter(String element) {
    for (int end = element.length(), semicolon; end > 0; end = semicolon) {
      semicolon = lastUnquoted(element, ';', end);
      String pair = Text.strip(element.substring(semicolon + 1, end));
      if (pair.regionMatches(true, 0, "for=", 0, 4)) {
        boolean quoted = pair.length() > 5 && pair.charAt(4) == '"' && pair.endsWith("\"");
        return quoted ? pair.substring(5, pair.length() - 1) : pair.substring(4);
      }
    }
    return "";
  }

  private static int lastUnquoted(String text, char separator, int end) {
    boolean quoted = false;
    for (int i = end - 1; i >= 0; i--) {
      char c = text.charAt(i);
      if (c == separator && !quoted) {
        return i;
      }
      // Seen from the right, a quote inside a string is escaped unless it is the opening one.
      if (c == '"' && !(quoted && i > 0 && text.charAt(i - 1) == '\\')) {
        quoted = !quoted;
      }
    }
    return -1;
  }
}
