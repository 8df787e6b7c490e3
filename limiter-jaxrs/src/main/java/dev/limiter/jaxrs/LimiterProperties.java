package dev.limiter.jaxrs;

import dev.limiter.http.HttpLimiter;
import dev.limiter.internal.Text;
import dev.limiter.internal.http.Setup;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Configuration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The application's properties that start with {@code limiter.}. */
final class LimiterProperties {
  private static final String PREFIX = "limiter.";

  private final Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final @Nullable String priority;

  LimiterProperties(Configuration configuration, @Nullable Application application) {
    if (application != null) {
      application.getProperties().forEach(this::add);
    }
    configuration.getProperties().forEach(this::add);
    priority = settings.remove("priority");
  }

  private void add(String name, @Nullable Object value) {
    if (name.startsWith(PREFIX)) {
      settings.put(name.substring(PREFIX.length()), Objects.toString(value, ""));
    }
  }

  int priority(int fallback) {
    if (priority == null) {
      return fallback;
    }
    if (!Text.strip(priority).matches("[1-9]\\d{0,8}")) {
      throw new IllegalArgumentException(
          "limiter.priority is " + Text.quote(priority) + ", not a whole number of at least 1");
    }
    return Integer.parseInt(Text.strip(priority));
  }

  /** Returns the whole names of the properties that are a limiter's settings. */
  List<String> names() {
    return settings.keySet().stream().map(name -> PREFIX + name).toList();
  }

  HttpLimiter build(boolean jmxByDefault) {
    if (!Text.fold(settings.getOrDefault("store", "memory")).equals("memory")) {
      throw new IllegalArgumentException(
          "limiter.store cannot be used, because a feature has no portable way to close a store."
              + " Set the store on RateLimitFilter, or register new RateLimitFeature(limiter)");
    }
    HttpLimiter.Builder builder = HttpLimiter.builder();
    Setup.of(builder).defaultName = "jaxrs";
    settings.forEach(builder::set);
    if (!settings.containsKey("store")) {
      // This stops a rules file from naming one.
      builder.set("store", "memory");
    }
    if (!jmxByDefault && !settings.containsKey("jmx")) {
      builder.set("jmx", "false");
    }
    return builder.build();
  }
}
