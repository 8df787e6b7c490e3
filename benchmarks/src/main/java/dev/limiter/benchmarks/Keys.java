package dev.limiter.benchmarks;

import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Clients, in the order in which they call. */
public final class Keys {
  /** A power of two, so that a cursor can wrap with a mask. */
  static final int SEQUENCE_LENGTH = 1 << 20;

  /** Where one thread is in a sequence. */
  @State(Scope.Thread)
  public static class Cursor {
    private int position = ThreadLocalRandom.current().nextInt(SEQUENCE_LENGTH);

    String next(String[] sequence) {
      return sequence[position++ & (sequence.length - 1)];
    }
  }

  private Keys() {}

  /** Returns distinct addresses. */
  static String[] addresses(int count) {
    return IntStream.range(0, count)
        .mapToObj(
            i -> (11 + (i >> 24)) + "." + (i >> 16 & 255) + "." + (i >> 8 & 255) + "." + (i & 255))
        .toArray(String[]::new);
  }

  static void callEach(String[] clients, Function<String, Object> decide) {
    for (String client : clients) {
      var unused = decide.apply(client);
    }
  }

  /** Returns a seeded sequence in which the nth client calls 1/n as often as the first. */
  static String[] skewed(String[] clients) {
    if (clients.length == 1) {
      return clients;
    }
    double[] cumulative = new double[clients.length];
    Arrays.setAll(cumulative, i -> (i == 0 ? 0 : cumulative[i - 1]) + 1.0 / (i + 1));
    Random random = new Random(1);
    String[] sequence = new String[SEQUENCE_LENGTH];
    for (int i = 0; i < sequence.length; i++) {
      int found =
          Arrays.binarySearch(cumulative, random.nextDouble(cumulative[clients.length - 1]));
      sequence[i] = clients[found >= 0 ? found : -found - 1];
    }
    return sequence;
  }
}
