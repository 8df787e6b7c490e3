package dev.limiter.internal.http;

import dev.limiter.internal.Text;
import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The value of a {@code count-statuses} setting, such as {@code 401, 403}, {@code 4xx} or {@code
 * 400-499}.
 */
final class Statuses {
  static final Statuses ALL = parse("100-599");

  private final BitSet statuses;

  private Statuses(BitSet statuses) {
    this.statuses = statuses;
  }

  static Statuses parse(String list) {
    Pattern range = Pattern.compile("([1-5]\\d\\d)(?:-([1-5]\\d\\d))?");
    BitSet statuses = new BitSet();
    for (String item : Text.items(Text.fold(list).replaceAll(" ?- ?", "-"))) {
      Matcher ends =
          range.matcher(item.replaceAll("^(\\d)xx$", "$100-$199").replaceAll("^all$", "100-599"));
      int first = ends.matches() ? Integer.parseInt(ends.group(1)) : -1;
      int last = first < 0 || ends.group(2) == null ? first : Integer.parseInt(ends.group(2));
      if (first < 0 || last < first) {
        throw new IllegalArgumentException(
            Text.quote(item) + " is not a status such as 401, 4xx or 400-499");
      }
      statuses.set(first, last + 1);
    }
    if (statuses.isEmpty()) {
      throw new IllegalArgumentException("it names no status");
    }
    return new Statuses(statuses);
  }

  boolean isAll() {
    return statuses.cardinality() == 500;
  }

  boolean contains(int status) {
    return status >= 0 && statuses.get(status);
  }
}
