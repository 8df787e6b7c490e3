package dev.limiter.internal.http;

import dev.limiter.internal.Text;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The global settings, or those of one rule. Errors name the setting as the user typed it. */
final class Section {
  /** Lists that may be empty, as when they come from an environment variable. */
  private static final Set<String> MAY_BE_EMPTY =
      Set.of("trusted-proxies", "exempt-addresses", "exclude");

  private static final String PLAN = "plan.";

  private record Entry(String typedName, String value) {}

  private final String prefix;
  private final Map<String, Entry> entries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** The prefix is what stands before a setting's name, such as {@code rule.login.}. */
  Section(String prefix) {
    this.prefix = prefix;
  }

  void put(String setting, String typedName, String value) {
    Entry earlier = entries.put(setting, new Entry(typedName, value));
    if (earlier != null) {
      boolean same = earlier.typedName.equals(typedName);
      throw invalid(
          setting, "it is set twice" + (same ? "" : ", also as " + Text.quote(earlier.typedName)));
    }
    if (value.isEmpty() && !MAY_BE_EMPTY.contains(setting)) {
      throw invalid(setting, "it has no value");
    }
  }

  boolean has(String setting) {
    return entries.containsKey(setting);
  }

  Set<String> names() {
    return entries.keySet();
  }

  List<String> planNames() {
    return names().stream()
        .filter(name -> name.startsWith(PLAN))
        .map(name -> name.substring(PLAN.length()))
        .toList();
  }

  @Nullable String text(String setting) {
    Entry entry = entries.get(setting);
    return entry == null ? null : entry.value;
  }

  <T> T get(String setting, T fallback, Function<String, T> parser) {
    return has(setting) ? require(setting, parser) : fallback;
  }

  <T> T require(String setting, Function<String, T> parser) {
    String text = text(setting);
    if (text == null) {
      throw invalid(setting, "it is required");
    }
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw invalid(setting, String.valueOf(e.getMessage()));
    }
  }

  IllegalArgumentException invalid(String setting, String cause) {
    Entry entry = entries.get(setting);
    String name = entry == null ? prefix + setting : entry.typedName;
    return new IllegalArgumentException("Setting " + Text.quote(name) + ": " + cause);
  }

  /** Lists the values, so it must not be used on the global settings, which hold a password. */
  String describe() {
    StringJoiner text = new StringJoiner("; ");
    entries.forEach(
        (setting, entry) -> text.add(setting + " = " + entry.value.replaceAll("\\s+", " ")));
    return text.toString();
  }

  static boolean flag(String text) {
    return switch (Text.fold(text)) {
      case "true", "yes", "on", "1" -> true;
      case "false", "no", "off", "0" -> false;
      default -> throw new IllegalArgumentException(Text.quote(text) + " is not true or false");
    };
  }

  static long number(String text, long least, long most) {
    long number = Text.wholeNumber(text);
    if (number < least || number > most) {
      throw new IllegalArgumentException(
          Text.quote(text) + " is not from " + least + " to " + most);
    }
    return number;
  }

  static String oneOf(String text, List<String> words) {
    return words.stream()
        .filter(word -> Text.squash(word).equals(Text.squash(text)))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    Text.quote(text) + " is not one of " + String.join(", ", words)));
  }
}
