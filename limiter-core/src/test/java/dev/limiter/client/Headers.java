package dev.limiter.client;

import java.net.http.HttpHeaders;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Response headers, written as lines. */
final class Headers {
  private Headers() {}

  static HttpHeaders of(String... lines) {
    Map<String, List<String>> map = new HashMap<>();
    for (String line : lines) {
      String[] parts = line.split(":", 2);
      map.computeIfAbsent(parts[0], name -> new ArrayList<>()).add(parts[1]);
    }
    return HttpHeaders.of(map, (name, value) -> true);
  }
}
