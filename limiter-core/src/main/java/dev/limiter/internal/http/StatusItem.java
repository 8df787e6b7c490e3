package dev.limiter.internal.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.limiter.spi.Outcome;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes an item of the RateLimit header, such as {@code "api";r=7;t=9;a=7;w=9}. Drafts 8 to 11
 * read r and t, and draft 12 reads a and w.
 *
 * <p>String concatenation would format each number twice, and cost more than the decision. This
 * writes three digits at a time; they may spill to the left, where the parameter's name covers
 * them.
 */
final class StatusItem {
  private static final VarHandle FOUR_BYTES =
      MethodHandles.byteArrayViewVarHandle(int[].class, java.nio.ByteOrder.BIG_ENDIAN);
  private static final int[] THREE_DIGITS =
      IntStream.range(0, 1000)
          .map(n -> 0x303030 + 0x10000 * (n / 100) + 0x100 * (n / 10 % 10) + n % 10)
          .toArray();
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, n -> 10 * n).limit(19).toArray();

  private record Spent(long seconds, String item) {}

  private final byte[] quotedName;

  /** A flood of refusals repeats a few items, which differ only in their seconds. */
  private final @Nullable Spent[] spent = new Spent[64];

  StatusItem(String name) {
    this.quotedName = ("\"" + name + "\"").getBytes(US_ASCII);
  }

  String format(long remaining, long seconds) {
    if (remaining > 0) {
      return write(remaining, seconds);
    }
    int slot = (int) seconds & (spent.length - 1);
    Spent known = spent[slot];
    if (known == null || known.seconds != seconds) {
      known = new Spent(seconds, write(0, seconds));
      spent[slot] = known;
    }
    return known.item;
  }

  private String write(long remaining, long seconds) {
    byte[] item = Arrays.copyOf(quotedName, length(remaining, seconds));
    writeParameters(item, quotedName.length, remaining, seconds);
    return ascii(item);
  }

  /** Returns the whole header for several limits. */
  static String formatAll(List<QuotaHeaders.Item> items) {
    int length = 2 * (items.size() - 1);
    for (int i = 0; i < items.size(); i++) {
      Outcome outcome = items.get(i).outcome();
      length +=
          items
              .get(i)
              .policy()
              .statusItem
              .length(outcome.remaining(), Policy.resetSeconds(outcome));
    }
    byte[] header = new byte[length];
    for (int i = 0, at = 0; i < items.size(); i++) {
      if (i > 0) {
        header[at++] = ',';
        header[at++] = ' ';
      }
      byte[] name = items.get(i).policy().statusItem.quotedName;
      Outcome outcome = items.get(i).outcome();
      System.arraycopy(name, 0, header, at, name.length);
      at =
          writeParameters(
              header, at + name.length, outcome.remaining(), Policy.resetSeconds(outcome));
    }
    return ascii(header);
  }

  private int length(long remaining, long seconds) {
    return quotedName.length + 2 * (6 + digits(remaining) + digits(seconds));
  }

  /** Returns where they end. */
  private static int writeParameters(byte[] item, int start, long remaining, long seconds) {
    int middle = start + 3 + digits(remaining);
    int half = middle + 3 + digits(seconds) - start;
    writeDigits(item, start + half, half, seconds);
    writeName(item, middle, 't');
    writeName(item, middle + half, 'w');
    writeDigits(item, middle, half, remaining);
    writeName(item, start, 'r');
    writeName(item, start + half, 'a');
    return start + 2 * half;
  }

  @SuppressWarnings("deprecation") // The constructor is right for ASCII, and needs no decoder.
  private static String ascii(byte[] text) {
    return new String(text, 0, 0, text.length);
  }

  private static void writeDigits(byte[] item, int end, int gap, long value) {
    do {
      long rest = value / 1000;
      int digits = THREE_DIGITS[(int) (value - 1000 * rest)];
      FOUR_BYTES.set(item, end - 4, digits);
      FOUR_BYTES.set(item, end - 4 + gap, digits);
      end -= 3;
      value = rest;
    } while (value > 0);
  }

  private static void writeName(byte[] item, int at, char name) {
    item[at] = ';';
    item[at + 1] = (byte) name;
    item[at + 2] = '=';
  }

  /** A number's bits give its digits to within one, since log10(2) is about 1233/4096. */
  private static int digits(long value) {
    int atLeast = ((64 - Long.numberOfLeadingZeros(value | 1)) * 1233) >>> 12;
    return atLeast + ((value | 1) >= POWERS_OF_TEN[atLeast] ? 1 : 0);
  }
}
