package dev.limiter;

import static java.util.Objects.requireNonNullElse;

import dev.limiter.Limit.Algorithm;
import dev.limiter.internal.Durations;
import dev.limiter.internal.Text;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the grammar {@code PERMITS/WINDOW [ALGORITHM] [burst=N] [tolerance=N%], ...}. */
final class LimitParser {
  private static final int MAX_CHARS = 1000;

  private static final Pattern PERMITS = token("[-+]?\\d[\\d_,.]*");
  private static final Pattern PER = token("(?:(?:requests?|reqs?|r|calls?) ?)?(?:/|per\\b)");
  private static final Pattern WINDOW = token("[-+]?[\\d_.]* ?[a-z]+");
  private static final Pattern ALGORITHM = token("[a-z]+[-_ ]?(?:window|log|bucket)\\b");

  /** A comma belongs to the burst, unless what follows it is the next limit. */
  private static final Pattern BURST =
      token("burst ?[=:]? ?([-+]?\\d[\\d_.]*+(?:,\\d{3}(?![\\d,]* ?(?:/|per\\b)))*)");

  private static final Pattern TOLERANCE = token("tolerance ?[=:]? ?(-?\\d*\\.?\\d+) ?(%?)");
  private static final Pattern SEPARATOR = token("[,;]");
  private static final Pattern WORD = token("[^ ,;]+");

  private final String original;
  private final String text;
  private int position;

  LimitParser(String original) {
    this.original = Text.strip(original);
    this.text = Text.fold(original);
  }

  Limit one() {
    List<Limit> limits = all();
    if (limits.size() > 1) {
      throw invalid("expected one limit, not " + limits.size());
    }
    return limits.get(0);
  }

  List<Limit> all() {
    if (text.length() > MAX_CHARS) {
      throw invalid("longer than " + MAX_CHARS + " characters");
    }
    try {
      List<Limit> limits = new ArrayList<>();
      do {
        limits.add(limit());
        take(SEPARATOR);
      } while (position < text.length());
      return List.copyOf(limits);
    } catch (IllegalArgumentException e) {
      throw invalid(String.valueOf(e.getMessage()));
    }
  }

  private Limit limit() {
    long permits = Text.wholeNumber(expect(PERMITS, "a number of permits"));
    expect(PER, "\"/\" or \"per\"");
    Duration window = Durations.parseWindow(expect(WINDOW, "a window"));

    Algorithm algorithm = null;
    Long burst = null;
    Double tolerance = null;
    while (true) {
      Matcher option;
      if ((option = take(ALGORITHM)) != null) {
        algorithm = once("the algorithm", algorithm, algorithm(option.group()));
      } else if ((option = take(BURST)) != null) {
        burst = once("burst", burst, Text.wholeNumber(option.group(1)));
      } else if ((option = take(TOLERANCE)) != null) {
        tolerance = once("tolerance", tolerance, fraction(option.group(1), option.group(2)));
      } else {
        break;
      }
    }
    if (peek(PERMITS) == null && (peek(WORD) != null)) {
      throw unknownWord(expect(WORD, "a word"));
    }
    Limit limit =
        Limit.of(requireNonNullElse(algorithm, Algorithm.SLIDING_WINDOW), permits, window);
    limit = burst == null ? limit : limit.withBurst(burst);
    return tolerance == null ? limit : limit.withTolerance(tolerance);
  }

  private static Algorithm algorithm(String word) {
    for (Algorithm algorithm : Algorithm.values()) {
      if (Text.squash(algorithm.word()).equals(Text.squash(word))) {
        return algorithm;
      }
    }
    throw unknownWord(word);
  }

  private static double fraction(String number, String percentSign) {
    BigDecimal percent = new BigDecimal(number);
    if (percentSign.isEmpty() && percent.signum() != 0) {
      throw new IllegalArgumentException("tolerance needs a percent sign, as in tolerance=1%");
    }
    return percent.movePointLeft(2).doubleValue();
  }

  private static <T> T once(String name, @Nullable T earlier, T value) {
    if (earlier != null) {
      throw new IllegalArgumentException(name + " is given twice");
    }
    return value;
  }

  private static IllegalArgumentException unknownWord(String word) {
    Stream<String> algorithms = Stream.of(Algorithm.values()).map(Algorithm::word);
    List<String> known = Stream.concat(algorithms, Stream.of("burst=N", "tolerance=N%")).toList();
    return new IllegalArgumentException(
        "unknown word " + Text.quote(word.strip()) + Text.suggestion(word, known));
  }

  private String expect(Pattern token, String what) {
    Matcher found = take(token);
    if (found == null) {
      String rest = text.substring(position).strip();
      String where = rest.isEmpty() ? "at the end" : "at " + Text.quote(rest);
      throw new IllegalArgumentException("expected " + what + " " + where + ", as in 100/min");
    }
    return found.group().strip();
  }

  private @Nullable Matcher take(Pattern token) {
    Matcher found = peek(token);
    if (found != null) {
      position = found.end();
    }
    return found;
  }

  private @Nullable Matcher peek(Pattern token) {
    Matcher matcher = token.matcher(text).region(position, text.length());
    return matcher.lookingAt() ? matcher : null;
  }

  private IllegalArgumentException invalid(String cause) {
    return new IllegalArgumentException("Bad limit " + Text.quote(original) + ": " + cause);
  }

  private static Pattern token(String regex) {
    return Pattern.compile(" ?(?:" + regex + ")");
  }
}
