package dev.limiter.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class StatusItemTest {
  @Test
  void writesWhatConcatenationWould() {
    Random random = new Random(1);
    long[] values =
        LongStream.iterate(1, n -> 10 * n)
            .limit(17)
            .flatMap(n -> LongStream.of(n - 1, n, n + random.nextLong(9 * n)))
            .toArray();
    StatusItem item = new StatusItem("a");
    for (long remaining : values) {
      for (long seconds : values) {
        assertThat(item.format(remaining, seconds))
            .isEqualTo(
                "\"a\";r=" + remaining + ";t=" + seconds + ";a=" + remaining + ";w=" + seconds);
      }
    }
  }
}
