package dev.limiter.internal.http;

import dev.limiter.internal.UrlEncoded;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Every path that a router might take a request to mean. Servlet containers route by the canonical
 * path, while frameworks inside them often route by the raw one, where {@code ..} and {@code %2F}
 * are just text in a segment. A rule applies if it matches any reading.
 *
 * <p>A reading is decoded and has no parameters, no empty segments and no slash at its end, so the
 * root is the empty string.
 */
final class RequestPaths {
  /** Stands for an encoded slash that the router keeps inside its segment. */
  static final char SLASH_IN_SEGMENT = '\0';

  private RequestPaths() {}

  static List<String> of(ServerRequest request) {
    String raw = request.rawPath();
    String routed = request.routedPath();
    if (isUnambiguous(raw)) {
      String decoded = UrlEncoded.decodePath(raw);
      if (routed == null || routed.equals(decoded)) {
        return List.of(
            decoded.endsWith("/") ? decoded.substring(0, decoded.length() - 1) : decoded);
      }
    }
    return allReadings(raw, routed);
  }

  private static List<String> allReadings(String raw, @Nullable String routed) {
    List<String> segments = new ArrayList<>();
    for (String segment : raw.split("/", -1)) {
      int parameters = segment.indexOf(';');
      segments.add(
          UrlEncoded.decodePath(parameters < 0 ? segment : segment.substring(0, parameters)));
    }
    List<String> literal = segments.stream().map(s -> s.replace('/', SLASH_IN_SEGMENT)).toList();
    Set<String> readings = new LinkedHashSet<>();
    if (routed != null) {
      readings.add(join(List.of(routed.split("/", -1)), true));
    }
    readings.add(join(literal, true));
    readings.add(join(literal, false));
    readings.add(join(List.of(String.join("/", segments).replace('\\', '/').split("/", -1)), true));
    return List.copyOf(readings);
  }

  /** Returns whether the path has no parameters, and no dot or slash that a router might act on. */
  private static boolean isUnambiguous(String path) {
    char previous = 0;
    for (int i = 0; i < path.length(); i++) {
      char c = path.charAt(i);
      if (c <= '/' ? isTricky(path, i, previous) : c == ';' || c == '\\') {
        return false;
      }
      previous = c;
    }
    return path.startsWith("/");
  }

  /** Finds a dot or a slash after a slash, and %2E, %2F and %5C. */
  private static boolean isTricky(String path, int index, char previous) {
    char c = path.charAt(index);
    if (c != '%') {
      return previous == '/' && c >= '.';
    }
    char last = index + 2 < path.length() ? Character.toLowerCase(path.charAt(index + 2)) : 0;
    return last == 'c'
        ? path.charAt(index + 1) == '5'
        : (last == 'e' || last == 'f') && path.charAt(index + 1) == '2';
  }

  private static String join(List<String> segments, boolean resolveDots) {
    Deque<String> kept = new ArrayDeque<>();
    for (String segment : segments) {
      if (resolveDots && segment.equals("..")) {
        kept.pollLast();
      } else if (!segment.isEmpty() && !(resolveDots && segment.equals("."))) {
        kept.add(segment);
      }
    }
    return kept.isEmpty() ? "" : "/" + String.join("/", kept);
  }
}
