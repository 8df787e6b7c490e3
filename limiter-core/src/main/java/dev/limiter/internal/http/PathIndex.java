package dev.limiter.internal.http;

import dev.limiter.internal.UrlEncoded;
import java.util.HashMap;
import java.util.Map;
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
    @Nullable SegmentMap<Node<T>> literals;
    @Nullable Node<T> wildcard;
    @Nullable Match<T> exact;
    @Nullable Match<T> open;
  }

  private final Node<T> root = new Node<>();

  private final Map<String, Match<T>> extensions = new HashMap<>();
  private int longestExtension;
  private boolean empty = true;

  void add(PathPattern pattern, T value) {
    empty = false;
    String extension = pattern.extension();
    if (extension != null) {
      extensions.put(extension, new Match<>(value, pattern, extensions.get(extension)));
      longestExtension = Math.max(longestExtension, extension.length());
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
        node.literals = node.literals == null ? new SegmentMap<>() : node.literals;
        node = node.literals.getOrAdd(literal(segment), Node::new);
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
    Match<T> found = walk(root, path, 0, null);
    for (int i = Math.max(0, path.length() - longestExtension); i < path.length(); i++) {
      if (path.charAt(i) == '.') {
        found = concat(extensions.get(path.substring(i)), found);
      }
    }
    return found;
  }

  private @Nullable Match<T> walk(Node<T> from, String path, int slash, @Nullable Match<T> found) {
    for (Node<T> node = from; node != null; ) {
      found = concat(node.open, found);
      if (slash == path.length()) {
        return concat(node.exact, found);
      }
      if (node.literals == null && node.wildcard == null) {
        break;
      }
      int start = slash + 1;
      int hash = 0;
      for (slash = start; slash < path.length() && path.charAt(slash) != '/'; slash++) {
        hash = 31 * hash + path.charAt(slash);
      }
      found = node.wildcard == null ? found : walk(node.wildcard, path, slash, found);
      node = node.literals == null ? null : node.literals.get(path, start, slash, hash);
    }
    return found;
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
