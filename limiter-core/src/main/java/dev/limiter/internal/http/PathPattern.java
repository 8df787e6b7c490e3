package dev.limiter.internal.http;

import dev.limiter.internal.Text;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One item of a {@code path} or {@code exclude} list.
 *
 * @param segments literal text, or {@code {name}} or {@code *} for any one segment
 * @param open whether anything may follow the segments
 * @param extension for {@code *.pdf}, the {@code .pdf}; otherwise null
 */
record PathPattern(List<String> segments, boolean open, @Nullable String extension) {
  private static final Pattern EXTENSION = Pattern.compile("/?\\*(\\.[^/*{}]+)");
  private static final Pattern WILDCARD = Pattern.compile("\\*|\\{[\\w.-]+}");

  /** It leaves out what other routers' patterns use, such as {@code :id} and {@code a|b}. */
  private static final Pattern LITERAL =
      Pattern.compile("(?!\\.\\.?$|:)[^*{}?#;\\\\<>|^\\[\\]\"']+(?<!\\$)");

  static List<PathPattern> parseAll(String list) {
    return Text.items(list).stream().map(PathPattern::parse).toList();
  }

  private static PathPattern parse(String text) {
    Matcher extension = EXTENSION.matcher(text);
    if (extension.matches()) {
      return new PathPattern(List.of(), true, extension.group(1));
    }
    if (!text.startsWith("/") && !text.equals("*")) {
      throw new IllegalArgumentException(Text.quote(text) + " must start with \"/\" or \"*.\"");
    }
    List<String> segments = Stream.of(text.split("/", -1)).filter(s -> !s.isEmpty()).toList();
    boolean open = !segments.isEmpty() && segments.get(segments.size() - 1).matches("\\*\\*?");
    segments = segments.subList(0, segments.size() - (open ? 1 : 0));
    for (String segment : segments) {
      if (!isWildcard(segment) && !LITERAL.matcher(segment).matches()) {
        throw new IllegalArgumentException(
            "%s cannot match %s; patterns look like /login, /api/*, *.pdf or /tenants/{id}/*"
                .formatted(Text.quote(text), Text.quote(segment)));
      }
    }
    return new PathPattern(segments, open, null);
  }

  static boolean isWildcard(String segment) {
    return WILDCARD.matcher(segment).matches();
  }

  /** Returns the position of a variable among the segments, or -1. */
  int indexOf(String variable) {
    for (int i = 0; i < segments.size(); i++) {
      String segment = segments.get(i);
      if (segment.length() == variable.length() + 2
          && segment.charAt(0) == '{'
          && segment.startsWith(variable, 1)) {
        return i;
      }
    }
    return -1;
  }

  /** Returns a variable's value in a path that this pattern matched, or null if it has no such. */
  @Nullable String valueOf(String variable, String path) {
    int index = indexOf(variable);
    if (index < 0) {
      return null;
    }
    int start = 1;
    for (int i = 0; i < index; i++) {
      start = path.indexOf('/', start) + 1;
    }
    int end = path.indexOf('/', start);
    return path.substring(start, end < 0 ? path.length() : end)
        .replace(RequestPaths.SLASH_IN_SEGMENT, '/');
  }
}
