package dev.limiter.internal.http;

import dev.limiter.internal.UrlEncoded;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What both the filter and the JAX-RS feature work out from a servlet request. */
public final class ServletParts {
  private ServletParts() {}

  /** Returns what follows the context path in a request URI. Both are still encoded. */
  public static String pathInContext(String uri, String context) {
    if (uri.startsWith(context)) {
      return uri.substring(context.length());
    }
    // The client spelt the context another way, so skip it by segments.
    int start = 0;
    for (int i = 0; i < context.length() && start >= 0; i++) {
      start = context.charAt(i) == '/' ? uri.indexOf('/', start + 1) : start;
    }
    return start < 0 ? "" : uri.substring(start);
  }

  /** Returns the form body that the container has already turned into parameters. */
  public static byte[] parsedForm(
      Map<String, String[]> parameters, @Nullable String rawQuery, @Nullable String contentType) {
    Map<String, String> form = new LinkedHashMap<>();
    Map<String, List<String>> query = UrlEncoded.fields(rawQuery);
    parameters.forEach(
        (name, values) -> {
          // The query's values come first, and the limiter reads those by itself.
          int inQuery = query.getOrDefault(name, List.of()).size();
          if (inQuery < values.length) {
            form.put(name, values[inQuery]);
          }
        });
    return UrlEncoded.form(form, UrlEncoded.charset(contentType));
  }
}
