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

  /**
   * One member of the field.
   *
   * @param name a List's item, unquoted and in lower case, or a Dictionary's key
   * @param value a Dictionary's value
   */
  record Member(String name, @Nullable String value, Map<String, String> parameters) {}

  private final String text;
  private final Matcher key;
  private final Matcher bareItem;
  private int position;
  private boolean malformed;

  private StructuredField(String text) {
    this.text = text;
    this.key = KEY.matcher(text);
    this.bareItem = BARE_ITEM.matcher(text);
  }

  static List<Member> parse(List<String> lines) {
    String text = String.join(",", lines).strip();
    return text.length() > MAX_CHARS ? List.of() : new StructuredField(text).members();
  }

  private List<Member> members() {
    List<Member> members = new ArrayList<>();
    boolean more;
    do {
      String name = itemOrInnerList().replace("\"", "").toLowerCase(Locale.ROOT);
      String value = skip('=') ? itemOrInnerList() : null;
      members.add(new Member(name, value, parameters()));
      skipAny(" \t");
      more = skip(',');
      skipAny(" \t");
    } while (!malformed && more);
    return malformed || position < text.length() ? List.of() : members;
  }

  /** No draft gives an inner list a meaning, so it reads as empty. */
  private String itemOrInnerList() {
    if (!skip('(')) {
      return expect(bareItem);
    }
    skipAny(" ");
    while (!malformed && !skip(')')) {
      expect(bareItem);
      parameters();
      malformed |= !skipAny(" ") && !text.startsWith(")", position);
    }
    return "";
  }

  private Map<String, String> parameters() {
    Map<String, String> parameters = new HashMap<>();
    while (!malformed && skip(';')) {
      skipAny(" ");
      parameters.put(expect(key), skip('=') ? expect(bareItem) : "?1");
    }
    return parameters;
  }

  private String expect(Matcher token) {
    if (!token.region(position, text.length()).lookingAt()) {
      malformed = true;
      return "";
    }
    position = token.end();
    return token.group();
  }

  private boolean skip(char wanted) {
    boolean found = position < text.length() && text.charAt(position) == wanted;
    position += found ? 1 : 0;
    return found;
  }

  /** Returns whether there were any. */
  private boolean skipAny(String characters) {
    int start = position;
    while (position < text.length() && characters.indexOf(text.charAt(position)) >= 0) {
      position++;
    }
    return position > start;
  }
}
