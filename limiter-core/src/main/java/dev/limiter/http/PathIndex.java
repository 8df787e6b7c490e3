package dev.limiter.http;

import dev.limiter.internal.UrlEncoded;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the patterns that match a path, in time that does not grow with the number of patterns.
 *
 * @param <T> what each pattern leads to
 */
final class PathIndex<T> {
  /** A linked list of matches. */
  record Match<T>(T value, PathPattern pattern, @Nullable Match<T> next) {}

  private static final class Node<T> {
    final Map<String, Node<T>> literals = new HashMap<>();
    @Nullable Node<T> wildcard;
    @Nullable Match<T> exact;
    @Nullable Match<T> open;
  }

  private final Node<T> root = new Node<>();

  /** Patterns that are nothing but text, which one look-up finds. */
  private final Map<String, Match<T>> wholePaths = new HashMap<>();

  private final Map<String, Match<T>> extensions = new HashMap<>();
  private int longestExtension;
  private boolean empty = true;

  void add(PathPattern pattern, T value) {
    empty = false;
    String extension = pattern.extension();
    if (extension != null) {
      extensions.put(extension, new Match<>(value, pattern, extensions.get(extension)));
      longestExtension = Math.max(longestExtension, extension.length());
    } else if (!pattern.open() && pattern.segments().stream().noneMatch(PathPattern::isWildcard)) {
      String path =
          pattern.segments().stream().map(s -> "/" + literal(s)).collect(Collectors.joining());
      wholePaths.put(path, new Match<>(value, pattern, wholePaths.get(path)));
    } else if (pattern.open()) {
      Node<T> node = nodeFor(pattern);
      node.open = new Match<>(value, pattern, node.open);
    } else {
      Node<T> node = nodeFor(pattern);
      node.exact = new Match<>(value, pattern, node.exact);
    }
  }

  private Node<T> nodeFor(PathPattern pattern) {
    Node<T> node = root;
    for (String segment : pattern.segments()) {
      if (PathPattern.isWildcard(segment)) {
        node.wildcard = node.wildcard == null ? new Node<>() : node.wildcard;
        node = node.wildcard;
      } else {
        node = node.literals.computeIfAbsent(literal(segment), unused -> new Node<>());
      }
    }
    return node;
  }

  private static String literal(String segment) {
    return UrlEncoded.decodePath(segment).replace('/', RequestPaths.SLASH_IN_SEGMENT);
  }

  boolean isEmpty() {
    return empty;
  }

  /** Takes one of {@link RequestPaths}' readings. Returns null if nothing matches. */
  @Nullable Match<T> find(String path) {
    Match<T> found = walk(root, path, 0, wholePaths.isEmpty() ? null : wholePaths.get(path));
    for (int i = Math.max(0, path.length() - longestExtension); i < path.length(); i++) {
      if (path.charAt(i) == '.') {
        found = concat(extensions.get(path.substring(i)), found);
      }
    }
    return found;
  }

  private @Nullable Match<T> walk(Node<T> node, String path, int slash, @Nullable Match<T> found) {
    found = concat(node.open, found);
    if (slash == path.length()) {
      return concat(node.exact, found);
    }
    int end = path.indexOf('/', slash + 1);
    end = end < 0 ? path.length() : end;
    Node<T> literal =
        node.literals.isEmpty() ? null : node.literals.get(path.substring(slash + 1, end));
    found = literal == null ? found : walk(literal, path, end, found);
    return node.wildcard == null ? found : walk(node.wildcard, path, end, found);
  }

  private static <T> @Nullable Match<T> concat(@Nullable Match<T> more, @Nullable Match<T> found) {
    if (found == null) {
      return more;
    }
    for (Match<T> match = more; match != null; match = match.next) {
      found = new Match<>(match.value, match.pattern, found);
    }
    return found;
  }
}
