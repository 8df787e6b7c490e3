package dev.limiter.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Draws the first table of performance.md, so that the figures stand in one place. */
public final class SpeedChart {
  private static final Pattern ROW =
      Pattern.compile(
          "(?m)^\\| ([\\d,]+) \\| (\\d) \\| (\\w+) \\| [\\d.]+ \\| ([\\d.]+) \\| ([\\d.]+) \\| ([\\d.]+) \\|");
  private static final List<String> PEERS = List.of("Bucket4j", "Resilience4j", "Tomcat");
  private static final int PIXELS_PER_TIMES = 30;

  private SpeedChart() {}

  /** Takes the docs folder. */
  public static void main(String[] args) throws IOException {
    Files.writeString(
        Path.of(args[0], "performance.svg"),
        of(Files.readString(Path.of(args[0], "performance.md"))));
  }

  static String of(String page) {
    StringBuilder svg =
        new StringBuilder(
            """
            <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 860 270" font-family="sans-serif" font-size="12">
            <rect width="860" height="270" fill="white"/>
            <text x="12" y="22" font-size="14">Limiter's decisions a second, as a multiple of each peer's (the line is 1)</text>
            """);
    int y = 62;
    for (Matcher row = ROW.matcher(page); row.find(); y += 25) {
      svg.append(
          "<text x='12' y='%s'>keys: %s, threads: %s, %s</text>\n"
              .formatted(y + 13, row.group(1), row.group(2), row.group(3)));
      for (int peer = 0; peer < PEERS.size(); peer++) {
        String times = row.group(4 + peer);
        long width = Math.round(Double.parseDouble(times) * PIXELS_PER_TIMES);
        svg.append(
            "<rect x='%s' y='%s' width='%s' height='18' fill='#90caf9'/><text x='%s' y='%s'>%s</text>\n"
                .formatted(left(peer), y, width, left(peer) + width + 4, y + 13, times));
      }
    }
    for (int peer = 0; peer < PEERS.size(); peer++) {
      svg.append(
          "<text x='%s' y='52' font-weight='bold'>%s</text><path d='M%s 58V%s' stroke='#555'/>\n"
              .formatted(left(peer), PEERS.get(peer), left(peer) + PIXELS_PER_TIMES, y));
    }
    return svg + "</svg>\n";
  }

  private static int left(int peer) {
    return 240 + 215 * peer;
  }
}
