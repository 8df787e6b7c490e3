package dev.limiter.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.limiter.internal.Text;
import dev.limiter.internal.Timer;
import java.io.IOException;
import java.io.StringReader;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A properties file of settings, and its changes. It is compared by content, because a symlink swap
 * or a quick edit can leave the size and the time of modification as they were.
 */
final class RulesFile {
  private static final long POLL_NANOS = MILLISECONDS.toNanos(500);
  private static final int MAX_BYTES = 1024 * 1024;
  private static final Pattern LINE_BREAK = Pattern.compile("\r\n?|\n");

  private final Path path;

  /** What the previous poll saw, and what was last acted on: the text, or why there was none. */
  private String lastSeen = "";

  private String lastHandled = "";

  RulesFile(String path) {
    this.path = Path.of(path);
  }

  /** Reads the file at start-up. */
  List<Map.Entry<String, String>> load() {
    try {
      lastSeen = lastHandled = read();
      return parse(lastSeen);
    } catch (IOException | IllegalArgumentException e) {
      throw new IllegalArgumentException("cannot use " + path.toAbsolutePath() + ": " + why(e), e);
    }
  }

  /** Polls until the timer is closed. */
  void watch(Timer timer, Consumer<List<Map.Entry<String, String>>> apply) {
    timer.after(
        POLL_NANOS,
        () -> {
          poll(apply);
          watch(timer, apply);
        });
  }

  /**
   * Applies new content once two polls agree on it, so that a file being written is passed over.
   */
  private void poll(Consumer<List<Map.Entry<String, String>>> apply) {
    try {
      String text = read();
      if (isNewAndSteady(text)) {
        apply.accept(parse(text));
        Engine.LOG.log(Level.INFO, "Reloaded the rules in " + path);
      }
    } catch (IOException e) {
      if (isNewAndSteady(e.toString())) {
        keepOldRules(e);
      }
    } catch (RuntimeException e) {
      keepOldRules(e);
    }
  }

  private boolean isNewAndSteady(String seen) {
    boolean newAndSteady = seen.equals(lastSeen) && !seen.equals(lastHandled);
    lastSeen = seen;
    lastHandled = newAndSteady ? seen : lastHandled;
    return newAndSteady;
  }

  private void keepOldRules(Exception cause) {
    Engine.LOG.log(Level.WARNING, "Keeping the old rules. Cannot use " + path + ": " + why(cause));
  }

  private static String why(Exception e) {
    return e instanceof IllegalArgumentException ? String.valueOf(e.getMessage()) : e.toString();
  }

  private String read() throws IOException {
    if (Files.size(path) > MAX_BYTES) {
      throw new IOException("it is larger than 1 MiB");
    }
    return new String(Files.readAllBytes(path), UTF_8);
  }

  static List<Map.Entry<String, String>> parse(String text) throws IOException {
    // Spaces after a backslash would hide that the line goes on.
    String trimmed =
        LINE_BREAK.splitAsStream(text).map(Text::strip).collect(Collectors.joining("\n"));
    List<Map.Entry<String, String>> entries = new ArrayList<>();
    // Properties keeps only the last of two equal names; Settings must see both.
    new Properties() {
      @Override
      public synchronized @Nullable Object put(Object name, Object value) {
        if ((name + "=" + value).indexOf('\uFFFD') >= 0 || ((String) name).indexOf('\0') >= 0) {
          throw new IllegalArgumentException("it is not UTF-8, at " + Text.quote((String) name));
        }
        entries.add(Map.entry((String) name, (String) value));
        return null;
      }
    }.load(new StringReader(trimmed));
    if (entries.isEmpty()) {
      throw new IllegalArgumentException("it holds no settings");
    }
    return entries;
  }
}
