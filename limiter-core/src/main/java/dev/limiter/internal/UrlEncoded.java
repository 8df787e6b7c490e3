package dev.limiter.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Percent-encoded text from clients. Nothing is rejected: a broken escape stands for itself. */
public final class UrlEncoded {
  private static final Pattern CHARSET = Pattern.compile("(?i)charset\\s*+=\\s*+\"?+([^\";\\s]++)");

  private UrlEncoded() {}

  /**
   * Returns the charset that a Content-Type declares, or else UTF-8.
   *
   * @throws IllegalArgumentException if it is unknown, or there are several
   */
  public static Charset charset(@Nullable String contentType) {
    List<Charset> declared =
        CHARSET
            .matcher(String.valueOf(contentType))
            .results()
            .map(found -> Charset.forName(found.group(1)))
            .distinct()
            .toList();
    if (declared.size() > 1) {
      throw new IllegalArgumentException("More than one charset");
    }
    return declared.isEmpty() ? UTF_8 : declared.get(0);
  }

  /** Returns whether a Content-Type is that of an HTML form without files. */
  public static boolean isForm(@Nullable String contentType) {
    String form = "application/x-www-form-urlencoded";
    return contentType != null
        && contentType.strip().regionMatches(true, 0, form, 0, form.length());
  }

  /** Returns the values of each field of a form body, in order. */
  public static Map<String, List<String>> fields(byte[] form, Charset charset) {
    Map<String, List<String>> fields = new LinkedHashMap<>();
    for (int start = 0, end; start < form.length; start = end + 1) {
      end = indexOf(form, '&', start, form.length);
      int equals = indexOf(form, '=', start, end);
      if (end > start) {
        fields
            .computeIfAbsent(decode(form, start, equals, charset, ' '), name -> new ArrayList<>(1))
            .add(decode(form, equals + 1, end, charset, ' '));
      }
    }
    return fields;
  }

  /** Returns the values of each field of a query, in order. */
  public static Map<String, List<String>> fields(@Nullable String query) {
    return query == null ? Map.of() : fields(query.getBytes(UTF_8), UTF_8);
  }

  /** Returns the first value of a field of a form body, or null. It decodes no other value. */
  public static @Nullable String first(byte[] form, Charset charset, String name) {
    for (int start = 0, end; start < form.length; start = end + 1) {
      end = indexOf(form, '&', start, form.length);
      // In UTF-8 a letter stands for itself, so most names are ruled out by their first.
      if (form[start] >= 'A' && form[start] != name.charAt(0) && charset.equals(UTF_8)) {
        continue;
      }
      int equals = indexOf(form, '=', start, end);
      if (decode(form, start, equals, charset, ' ').equals(name)) {
        return decode(form, equals + 1, end, charset, ' ');
      }
    }
    return null;
  }

  /** Returns the first value of a field of a query, or null. */
  public static @Nullable String first(@Nullable String query, String name) {
    return query == null ? null : first(query.getBytes(UTF_8), UTF_8, name);
  }

  /** Returns a form body that {@link #fields} reads back as these fields. */
  public static byte[] form(Map<String, String> fields, Charset charset) {
    StringJoiner form = new StringJoiner("&");
    fields.forEach((name, value) -> form.add(encode(name, charset) + "=" + encode(value, charset)));
    return form.toString().getBytes(ISO_8859_1);
  }

  /** Escapes bytes, because URLEncoder leaves letters as ASCII even when the charset is UTF-16. */
  private static String encode(String text, Charset charset) {
    return URLEncoder.encode(new String(text.getBytes(charset), ISO_8859_1), ISO_8859_1);
  }

  /** Decodes part of a path, where a plus is a plus. */
  public static String decodePath(String path) {
    if (path.indexOf('%') < 0) {
      return path;
    }
    byte[] bytes = path.getBytes(UTF_8);
    return decode(bytes, 0, bytes.length, UTF_8, '+');
  }

  private static String decode(byte[] text, int start, int end, Charset charset, char plus) {
    byte[] decoded = new byte[Math.max(0, end - start)];
    int length = 0;
    for (int i = start; i < end; i++) {
      int next = text[i] == '+' ? plus : text[i];
      if (next == '%'
          && i + 2 < end
          && HexFormat.isHexDigit(text[i + 1])
          && HexFormat.isHexDigit(text[i + 2])) {
        next = HexFormat.fromHexDigit(text[i + 1]) << 4 | HexFormat.fromHexDigit(text[i + 2]);
        i += 2;
      }
      decoded[length++] = (byte) next;
    }
    return new String(decoded, 0, length, charset);
  }

  private static int indexOf(byte[] text, char wanted, int start, int end) {
    int index = start;
    while (index < end && text[index] != wanted) {
      index++;
    }
    return index;
  }
}
