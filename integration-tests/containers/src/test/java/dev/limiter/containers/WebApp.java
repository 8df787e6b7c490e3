package dev.limiter.containers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.limiter.servlet.RateLimitFilter;
import jakarta.servlet.Filter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes an unpacked web application, with {@link AppServlet} and the filters that a test adds. */
final class WebApp {
  private final StringBuilder filters = new StringBuilder();
  private int filterCount;

  /** Adds a {@link RateLimitFilter} on every dispatcher, with settings such as {@code a = b}. */
  WebApp limiter(String... settings) {
    return filter(RateLimitFilter.class, settings);
  }

  WebApp filter(Class<? extends Filter> type, String... settings) {
    String params =
        Stream.of(settings)
            .map(setting -> setting.split(" = ", 2))
            .map(
                pair ->
                    "<init-param><param-name>%s</param-name><param-value>%s</param-value></init-param>"
                        .formatted(pair[0], pair[1]))
            .collect(Collectors.joining());
    filters.append(
        """
        <filter>
          <filter-name>filter%1$s</filter-name>
          <filter-class>%2$s</filter-class>
          <async-supported>true</async-supported>
          %3$s
        </filter>
        <filter-mapping>
          <filter-name>filter%1$s</filter-name>
          <url-pattern>/*</url-pattern>
          <dispatcher>REQUEST</dispatcher>
          <dispatcher>FORWARD</dispatcher>
          <dispatcher>INCLUDE</dispatcher>
          <dispatcher>ASYNC</dispatcher>
          <dispatcher>ERROR</dispatcher>
        </filter-mapping>
        """
            .formatted(++filterCount, type.getName(), params));
    return this;
  }

  Path writeTo(Path directory) throws IOException {
    String template;
    try (InputStream in = WebApp.class.getResourceAsStream("/web.xml")) {
      template = new String(in.readAllBytes(), UTF_8);
    }
    Files.writeString(
        Files.createDirectories(directory.resolve("WEB-INF")).resolve("web.xml"),
        template.replace("<!-- filters -->", filters));
    return directory;
  }

  /** Copies the jars or directories that hold these classes into the application, as a WAR does. */
  static void bundle(Path directory, Class<?>... classes) throws Exception {
    for (Class<?> type : classes) {
      Path source = Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
      try (Stream<Path> files = Files.walk(source)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          Path copy =
              file.equals(source)
                  ? directory.resolve("WEB-INF/lib").resolve(file.getFileName())
                  : directory.resolve("WEB-INF/classes").resolve(source.relativize(file));
          Files.createDirectories(copy.getParent());
          Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING);
        }
      }
    }
  }
}
