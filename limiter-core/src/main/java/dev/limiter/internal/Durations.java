package dev.limiter.internal;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lengths of time as text, such as {@code 500ms}, {@code 15 minutes} or {@code day}. */
public final class Durations {
  private static final Pattern AMOUNT_AND_UNIT =
      Pattern.compile("([-+]?(?:\\d[\\d_]{0,30}(?:\\.\\d{1,30})?|\\.\\d{1,30}))? ?([a-z]*)");

  /** Longest first. The first spelling is the one written. */
  private enum Unit {
    WEEK(604_800_000, "week weeks w wk wks"),
    DAY(86_400_000, "day days d"),
    HOUR(3_600_000, "h hr hrs hour hours"),
    MINUTE(60_000, "min mins m minute minutes"),
    SECOND(1_000, "s sec secs second seconds"),
    MILLISECOND(1, "ms msec msecs milli millis millisecond milliseconds");

    final long millis;
    final String spellings;

    Unit(long millis, String spellings) {
      this.millis = millis;
      this.spellings = spellings;
    }
  }

  private Durations() {}

  /** Reads an amount and a unit. Only zero needs no unit. */
  public static Duration parse(String text) {
    return Text.fold(text).equals("0") ? Duration.ZERO : parse(text, null);
  }

  /** Reads the window of a limit, where {@code min} means one minute. */
  public static Duration parseWindow(String text) {
    return parse(text, "1");
  }

  private static Duration parse(String text, @Nullable String impliedAmount) {
    Matcher parts = AMOUNT_AND_UNIT.matcher(Text.fold(text));
    String amount =
        !parts.matches() ? null : parts.group(1) != null ? parts.group(1) : impliedAmount;
    if (amount == null || parts.group(2).isEmpty()) {
      throw new IllegalArgumentException(
          Text.quote(text) + " is not a number and a unit, such as 500ms or 15min");
    }
    BigDecimal millis =
        new BigDecimal(amount.replace("_", ""))
            .multiply(BigDecimal.valueOf(unit(parts.group(2)).millis));
    if (millis.signum() < 0) {
      throw new IllegalArgumentException(Text.quote(text) + " is negative");
    }
    if (millis.stripTrailingZeros().scale() > 0) {
      throw new IllegalArgumentException(Text.quote(text) + " is not whole milliseconds");
    }
    if (millis.compareTo(BigDecimal.valueOf(Long.MAX_VALUE / 1_000_000)) > 0) {
      throw new IllegalArgumentException(Text.quote(text) + " is too long");
    }
    return Duration.ofMillis(millis.longValue());
  }

  private static Unit unit(String word) {
    for (Unit unit : Unit.values()) {
      if (Text.items(unit.spellings).contains(word)) {
        return unit;
      }
    }
    throw new IllegalArgumentException(
        "unknown unit " + Text.quote(word) + "; use ms, s, min, h, day or week, as in 30day");
  }

  /** Writes a window in its largest whole unit: {@code min}, {@code 15min}, {@code 90s}. */
  public static String format(Duration window) {
    long millis = window.toMillis();
    Unit unit =
        Stream.of(Unit.values()).filter(u -> millis % u.millis == 0).findFirst().orElseThrow();
    return (millis == unit.millis ? "" : millis / unit.millis) + Text.items(unit.spellings).get(0);
  }
}
