package dev.limiter.internal.http;

import dev.limiter.internal.Text;
import dev.limiter.internal.UrlEncoded;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The value of a {@code method} setting. */
final class Methods {
  static final Methods ALL = new Methods(Set.of());

  private static final List<String> KNOWN =
      Text.items(
          "GET HEAD POST PUT DELETE OPTIONS TRACE CONNECT PATCH QUERY SEARCH REPORT PURGE LINK UNLINK"
              + " PROPFIND PROPPATCH MKCOL MKCALENDAR COPY MOVE LOCK UNLOCK ACL MERGE");

  /** Frameworks can be set to route by these in place of the real method. */
  private static final List<String> OVERRIDE_HEADERS =
      List.of("X-HTTP-Method-Override", "X-HTTP-Method", "X-Method-Override");

  private final Set<String> names;
  private final boolean namesOptions;

  private Methods(Set<String> names) {
    this.names = names;
    this.namesOptions = names.contains("OPTIONS");
  }

  static Methods parse(String list) {
    Set<String> names = new HashSet<>();
    for (String name : Text.items(list.toUpperCase(Locale.ROOT))) {
      if (name.equals("*") || name.equals("ALL")) {
        return ALL;
      }
      // A misspelt method would match nothing, and so turn its rule off.
      if (!KNOWN.contains(name)) {
        throw new IllegalArgumentException(
            "unknown method " + Text.quote(name) + Text.suggestion(name, KNOWN));
      }
      names.add(name);
    }
    if (names.isEmpty()) {
      throw new IllegalArgumentException("it names no method");
    }
    if (names.contains("GET")) {
      names.add("HEAD"); // Servers answer HEAD by running the GET handler.
    }
    return new Methods(names);
  }

  boolean namesOptions() {
    return namesOptions;
  }

  boolean match(ServerRequest request) {
    if (this == ALL || names.contains(request.method()) || contains(request.method())) {
      return true;
    }
    for (String header : OVERRIDE_HEADERS) {
      if (contains(request.header(header))) {
        return true;
      }
    }
    return contains(UrlEncoded.first(request.rawQuery(), "_method"));
  }

  private boolean contains(@Nullable String method) {
    return method != null && names.contains(Text.strip(method).toUpperCase(Locale.ROOT));
  }
}
