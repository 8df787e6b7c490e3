package dev.limiter.client;

import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the times in one response into waits from 0 to a day. What it cannot read is 0. */
final class HeaderTimes {
  static final long LONGEST_WAIT_NANOS = TimeUnit.DAYS.toNanos(1);

  /** As a delay this would be 31 years; as an epoch time it is 2001. */
  private static final double LEAST_EPOCH_SECONDS = 1e9;

  private static final Pattern NUMBER = Pattern.compile("\\d++(?:\\.\\d++)?");

  /** The day's name says nothing that the date does not. */
  private static final Pattern DAY_NAME = Pattern.compile("^[A-Za-z]{3,9},? ");

  /** IMF-fixdate, RFC 850 and asctime. */
  private static final DateTimeFormatter HTTP_DATE =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("[d MMM uuuu HH:mm:ss 'GMT'][dd-MMM-uu HH:mm:ss 'GMT']")
          .appendPattern("[MMM ppd HH:mm:ss uuuu]")
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.US);

  private final @Nullable String dateHeader;
  private final long localEpochNanos;

  HeaderTimes(@Nullable String dateHeader, long localEpochNanos) {
    this.dateHeader = dateHeader;
    this.localEpochNanos = localEpochNanos;
  }

  /** Reads whole or fractional seconds, or a date. */
  long delayNanos(@Nullable String text) {
    if (text == null) {
      return 0;
    }
    return NUMBER.matcher(text).matches()
        ? nanos(Double.parseDouble(text))
        : nanosUntil(epochSeconds(text));
  }

  /** Reads what {@link #delayNanos} does, and epoch seconds or milliseconds. */
  long resetNanos(@Nullable String text) {
    if (text == null || !NUMBER.matcher(text).matches()) {
      return delayNanos(text);
    }
    double number = Double.parseDouble(text);
    if (number < LEAST_EPOCH_SECONDS) {
      return nanos(number);
    }
    return nanosUntil(number < LEAST_EPOCH_SECONDS * 1000 ? number : number / 1000);
  }

  /** Judges by the server's own clock if it showed it, since ours may differ. */
  private long nanosUntil(double epochSeconds) {
    double serverNow = dateHeader == null ? Double.NaN : epochSeconds(dateHeader);
    return nanos(epochSeconds - (Double.isNaN(serverNow) ? localEpochNanos / 1e9 : serverNow));
  }

  /** Rounding saturates, and takes NaN to 0. */
  static long nanos(double seconds) {
    return Math.max(0, Math.min(Math.round(seconds * 1e9), LONGEST_WAIT_NANOS));
  }

  private static double epochSeconds(String date) {
    try {
      OffsetDateTime time =
          date.endsWith("GMT") || !date.contains("-")
              ? OffsetDateTime.parse(DAY_NAME.matcher(date).replaceFirst(""), HTTP_DATE)
              : OffsetDateTime.parse(date);
      return time.toEpochSecond() + time.getNano() / 1e9;
    } catch (DateTimeException e) {
      return Double.NaN;
    }
  }
}
