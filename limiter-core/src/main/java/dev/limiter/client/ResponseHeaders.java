package dev.limiter.client;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A response's headers, read where the HTTP client keeps them. Names may be in any case. */
record ResponseHeaders(Map<String, ? extends List<String>> byName) {
  /** Returns every line of a header, trimmed. */
  List<String> all(String name) {
    List<String> lines = List.of();
    for (Map.Entry<String, ? extends List<String>> header : byName.entrySet()) {
      // HttpURLConnection lists the status line under a null name.
      if (name.equalsIgnoreCase(header.getKey()) && header.getValue() != null) {
        lines = new ArrayList<>(lines);
        lines.addAll(header.getValue());
        lines.removeIf(Objects::isNull);
        lines.replaceAll(String::trim);
      }
    }
    return lines;
  }

  @Nullable String first(String name) {
    List<String> lines = all(name);
    return lines.isEmpty() ? null : lines.get(0);
  }
}
