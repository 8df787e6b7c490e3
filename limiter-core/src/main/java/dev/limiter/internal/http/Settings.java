package dev.limiter.internal.http;

import dev.limiter.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts flat names and values into the global section and a section for each rule. */
final class Settings {
  static final String DEFAULT_RULE = "default";

  /** Global settings that are read once, at start-up. */
  static final List<String> FIXED =
      Text.items("name jmx rules-file max-keys store store-prefix store-timeout on-store-failure");

  private static final List<String> GLOBAL =
      Stream.concat(
              FIXED.stream(),
              Text.items(
                  "enabled headers max-waiters trusted-proxies forwarded-header ipv6-prefix exempt-addresses")
                  .stream())
          .toList();

  private static final List<String> OF_A_RULE =
      Text.items(
          "limit key anonymous path exclude method cost quota count-statuses plan-from wait dry-run");

  private static final int MAX_NAME_CHARS = 300;
  private static final Pattern NAME =
      Pattern.compile("(?i)(?:rule\\.(.+?)\\.)??(?:plan\\.(.+)|([^.]*))");
  private static final Pattern RULE_NAME = Pattern.compile("[!-~&&[^\"\\\\]]{1,200}");
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}]*+)(}?)");

  final Section global = new Section("");

  /** By name, in lower case, since headers compare names without case. */
  final Map<String, Section> rules = new TreeMap<>();

  Settings(List<Map.Entry<String, String>> entries) {
    for (Map.Entry<String, String> entry : entries) {
      String name = Text.strip(entry.getKey());
      add(name, Text.strip(substitute(name, entry.getValue())));
    }
  }

  /** Rule names go into headers and JSON as they are, so they hold nothing that needs escaping. */
  static String checkRuleName(String name) {
    if (!RULE_NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "The rule name "
              + Text.quote(name)
              + " must be 1 to 200 ASCII characters, without spaces, quotes or backslashes");
    }
    return name;
  }

  private void add(String name, String value) {
    Matcher parts = NAME.matcher(name);
    if (name.length() > MAX_NAME_CHARS || !parts.matches()) {
      throw unknown(name, null);
    }
    String rule = parts.group(1);
    String plan = parts.group(2);
    String globalSetting = rule == null && plan == null ? known(name, GLOBAL) : null;
    if (globalSetting != null) {
      global.put(globalSetting, name, value);
      return;
    }
    String setting = plan != null ? "plan." + Text.strip(plan) : known(parts.group(3), OF_A_RULE);
    if (setting == null) {
      throw unknown(name, rule);
    }
    if (plan != null
        && known(plan.substring(plan.lastIndexOf('.') + 1), OF_A_RULE) != null
        && plan.contains(".")) {
      throw new IllegalArgumentException(
          "Unknown setting "
              + Text.quote(name)
              + "; a plan has only a limit, as in plan.pro = 100/min");
    }
    rules
        .computeIfAbsent(
            rule == null ? DEFAULT_RULE : checkRuleName(Text.fold(rule)),
            created -> new Section(rule == null ? "" : "rule." + created + "."))
        .put(setting, name, value);
  }

  private static @Nullable String known(String typed, List<String> names) {
    String squashed = Text.squash(typed);
    return names.stream()
        .filter(name -> name.replace("-", "").equals(squashed))
        .findAny()
        .orElse(null);
  }

  private static IllegalArgumentException unknown(String name, @Nullable String rule) {
    List<String> candidates = new ArrayList<>(GLOBAL);
    candidates.addAll(OF_A_RULE);
    // In "rules.login.limit" and "login.limit", the word before the last is meant as a rule.
    String[] words = name.split("\\.", -1);
    String meant = rule != null ? rule : words.length > 1 ? words[words.length - 2] : null;
    if (meant != null && !meant.equalsIgnoreCase("limiter")) {
      OF_A_RULE.forEach(setting -> candidates.add("rule." + meant + "." + setting));
    }
    return new IllegalArgumentException(
        "Unknown setting "
            + Text.quote(name)
            + Text.suggestion(name.replaceFirst("(?i)^limiter\\.", ""), candidates));
  }

  private static String substitute(String setting, String value) {
    return VARIABLE
        .matcher(value)
        .replaceAll(
            reference -> {
              String where = "Setting " + Text.quote(setting) + ": ";
              String name = Text.strip(reference.group(1));
              if (reference.group(2).isEmpty() || name.isEmpty()) {
                throw new IllegalArgumentException(
                    where + "\"${\" must be followed by a name and \"}\"");
              }
              String found = System.getProperty(name, System.getenv(name));
              if (found == null) {
                throw new IllegalArgumentException(
                    where
                        + "no system property or environment variable is named "
                        + Text.quote(name));
              }
              return Matcher.quoteReplacement(found);
            });
  }
}
