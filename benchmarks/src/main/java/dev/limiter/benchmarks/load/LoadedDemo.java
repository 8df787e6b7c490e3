package dev.limiter.benchmarks.load;

import dev.limiter.http.HttpLimiter;
import dev.limiter.servlet.RateLimitFilter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.ee10.webapp.WebAppContext;
import org.eclipse.jetty.server.Server;

/** The demo's WAR on Jetty, with its filter given a Redis, a rules file and the reference limit. */
final class LoadedDemo {
  private final Path folder = Files.createTempDirectory("load");
  private final Path rules = folder.resolve("rules.properties");
  private final WebAppContext application = new WebAppContext();
  private final Server server =
      new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

  LoadedDemo(String war, String redisUri) throws Exception {
    writeRules(0);
    // Measuring the heap stops the JVM for longer than the default timeout.
    Map<String, String> settings =
        Map.of(
            "limit",
            "1000/min",
            "store",
            redisUri,
            "store-timeout",
            "3s",
            "rules-file",
            rules.toString());
    StringBuilder xml =
        new StringBuilder(
            "<web-app xmlns='https://jakarta.ee/xml/ns/jakartaee' version='6.0'><filter><filter-name>limiter</filter-name>");
    settings.forEach(
        (name, value) ->
            xml.append(
                "<init-param><param-name>%s</param-name><param-value>%s</param-value></init-param>"
                    .formatted(name, value)));
    application.setOverrideDescriptor(
        Files.writeString(folder.resolve("override.xml"), xml + "</filter></web-app>").toString());
    application.setWar(Path.of(war).toAbsolutePath().toString());
    application.setParentLoaderPriority(true);
    application.setThrowUnavailableOnStartupException(true);
    server.setHandler(application);
    server.start();
  }

  /** Each version differs in a rule of its own, and is moved into place whole. */
  void writeRules(int version) throws IOException {
    String text =
        "key = header:X-Api-Key\nrule.reports.path = /reports/*\nrule.reports.limit = "
            + (10 + version)
            + "/min\n";
    Files.move(
        Files.writeString(folder.resolve("next"), text), rules, StandardCopyOption.ATOMIC_MOVE);
  }

  int port() {
    return server.getURI().getPort();
  }

  HttpLimiter limiter() {
    return (HttpLimiter)
        application.getServletContext().getAttribute(RateLimitFilter.LIMITER_ATTRIBUTE);
  }

  void stop() throws Exception {
    server.stop();
    for (Path path : List.of(rules, folder.resolve("override.xml"), folder)) {
      Files.delete(path);
    }
  }
}
