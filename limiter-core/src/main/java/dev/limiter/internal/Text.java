package dev.limiter.internal;

import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads text as people type it, and shows it back to them safely. */
public final class Text {
  private static final int MAX_QUOTED_CHARS = 120;
  private static final Pattern SPACES = Pattern.compile("[\\s\\p{Z}\\uFEFF\\u200B]+");
  private static final Pattern WORD_BREAKS = Pattern.compile("[-_ ]");
  private static final Pattern WHOLE_NUMBER =
      Pattern.compile("[-+]?(?:\\d[\\d_]*+|[1-9]\\d{0,2}(?:,\\d{3}){1,6})");

  private Text() {}

  /** Removes white space from both ends, no-break spaces included. */
  public static String strip(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (start < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  private static boolean isSpace(char c) {
    return c <= ' ' || (c > '~' && (Character.isSpaceChar(c) || c == '\uFEFF' || c == '\u200B'));
  }

  /** Returns the text in lower case, with single spaces between its words. */
  public static String fold(String text) {
    return SPACES.matcher(strip(text)).replaceAll(" ").toLowerCase(Locale.ROOT);
  }

  /** Makes {@code max-keys}, {@code MAX_KEYS} and {@code maxKeys} equal. */
  public static String squash(String name) {
    return WORD_BREAKS.matcher(fold(name)).replaceAll("");
  }

  /** Splits a list at commas and white space. */
  public static List<String> items(String list) {
    return SPACES.splitAsStream(list.replace(',', ' ')).filter(item -> !item.isEmpty()).toList();
  }

  /** Reads {@code 1000}, {@code 1_000} or {@code 1,000}. */
  public static long wholeNumber(String text) {
    if (!WHOLE_NUMBER.matcher(text).matches()) {
      throw new IllegalArgumentException(
          quote(text) + " is not a whole number such as 1000, 1_000 or 1,000");
    }
    try {
      return Long.parseLong(text.replace("_", "").replace(",", ""));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(quote(text) + " is too large", e);
    }
  }

  /** Quotes text for a message or a log: on one line, and cut short if it is long. */
  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < Math.min(text.length(), MAX_QUOTED_CHARS); i++) {
      char c = text.charAt(i);
      if (Character.isISOControl(c) || c == '\u2028' || c == '\u2029') {
        quoted.append(c == '\n' ? "\\n" : "\\u" + HexFormat.of().toHexDigits(c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append(text.length() > MAX_QUOTED_CHARS ? "...\"" : "\"").toString();
  }

  /**
   * Returns the end of a message that names the known word nearest to {@code typed}, if any is
   * near.
   */
  public static String suggestion(String typed, Collection<String> known) {
    String word = squash(typed.substring(0, Math.min(typed.length(), MAX_QUOTED_CHARS)));
    return known.stream()
        .min(Comparator.comparingInt(candidate -> editDistance(word, squash(candidate))))
        .filter(
            nearest ->
                2 * editDistance(word, squash(nearest)) <= word.length() + squash(nearest).length())
        .map(nearest -> "; did you mean " + quote(nearest) + "?")
        .orElse("");
  }

  /** Counts insertions and deletions, which ranks swapped and missing letters well. */
  private static int editDistance(String a, String b) {
    int[] common = new int[b.length() + 1];
    for (int i = 0; i < a.length(); i++) {
      int[] above = common.clone();
      for (int j = 0; j < b.length(); j++) {
        common[j + 1] =
            a.charAt(i) == b.charAt(j) ? above[j] + 1 : Math.max(above[j + 1], common[j]);
      }
    }
    return a.length() + b.length() - 2 * common[b.length()];
  }
}
