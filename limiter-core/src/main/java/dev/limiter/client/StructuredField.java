package dev.limiter.client;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads an RFC 9651 List or Dictionary. Values stay as text; a syntax error voids the field. */
final class StructuredField {
  private static final int MAX_CHARS = 8192;

  private static final Pattern KEY = Pattern.compile("[a-z*][a-z0-9_.*-]*+");
  private static final Pattern BARE_ITEM =
      Pattern.compile(
          String.join(
              "|",
              "-?\\d{1,12}\\.\\d{1,3}",
              "@?-?\\d{1,15}",
              "\"(?:[ !#-\\[\\]-~]++|\\\\[\"\\\\])*+\"",
              "%\"[ !#-~]*+\"",
              "[A-Za-z*][\\w!#$%&'*+.^`|~:/-]*+",
              ":[A-Za-z0-9+/=]*+:",
              "\\?[01]"));
  private static final Pattern COMMA = Pattern.compile("[ \\t]*+,[ \\t]*+");
  private static final Pattern SEMICOLON = Pattern.compile("; *+");
  private static final Pattern EQUALS = Pattern.compile("=");
  private static final Pattern INNER_LIST_START = Pattern.compile("\\( *+");
  private static final Pattern INNER_LIST_END = Pattern.compile(" *+\\)");
  private static final Pattern SPACES = Pattern.compile(" ++");

  /**
   * One member of the field.
   *
   * @param name a List's item, unquoted and in lower case, or a Dictionary's key
   * @param value a Dictionary's value
   */
  record Member(String name, @Nullable String value, Map<String, String> parameters) {}

  private final String text;
  private int position;
  private boolean malformed;

  private StructuredField(String text) {
    this.text = text;
  }

  static List<Member> parse(List<String> lines) {
    String text = String.join(",", lines).strip();
    return text.length() > MAX_CHARS ? List.of() : new StructuredField(text).members();
  }

  private List<Member> members() {
    List<Member> members = new ArrayList<>();
    do {
      String name = itemOrInnerList().replace("\"", "").toLowerCase(Locale.ROOT);
      String value = skip(EQUALS) ? itemOrInnerList() : null;
      members.add(new Member(name, value, parameters()));
    } while (!malformed && skip(COMMA));
    return malformed || position < text.length() ? List.of() : members;
  }

  /** No draft gives an inner list a meaning, so it reads as empty. */
  private String itemOrInnerList() {
    if (!skip(INNER_LIST_START)) {
      return expect(BARE_ITEM);
    }
    for (boolean first = true; !malformed && !skip(INNER_LIST_END); first = false) {
      malformed = !first && !skip(SPACES);
      expect(BARE_ITEM);
      parameters();
    }
    return "";
  }

  private Map<String, String> parameters() {
    Map<String, String> parameters = new HashMap<>();
    while (!malformed && skip(SEMICOLON)) {
      parameters.put(expect(KEY), skip(EQUALS) ? expect(BARE_ITEM) : "?1");
    }
    return parameters;
  }

  private String expect(Pattern pattern) {
    int start = position;
    malformed |= !skip(pattern);
    return text.substring(start, position);
  }

  private boolean skip(Pattern pattern) {
    Matcher matcher = pattern.matcher(text).region(position, text.length());
    if (!matcher.lookingAt()) {
      return false;
    }
    position = matcher.end();
    return true;
  }
}
