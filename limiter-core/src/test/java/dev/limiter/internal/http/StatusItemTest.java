package dev.limiter.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.Limit;
import dev.limiter.internal.BoundLimit;
import dev.limiter.internal.memory.MemoryStore;
import dev.limiter.spi.Outcome;
import dev.limiter.testing.FakeClock;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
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

  @Test
  void severalItemsAreEachItemJoinedByCommas() {
    Random random = new Random(2);
    try (MemoryStore store = new MemoryStore(new FakeClock(), new FakeClock())) {
      List<Limit> limits = Limit.parseAll("1/s, 10/min, 100/h, 1000/day");
      Policy[] policies = Policy.of("a", BoundLimit.bindAll(store, "a", limits, 1));
      for (int run = 0; run < 1000; run++) {
        List<QuotaHeaders.Item> items =
            Stream.of(policies)
                .limit(random.nextInt(1, 5))
                .map(policy -> new QuotaHeaders.Item(policy, anyOutcome(policy, random)))
                .toList();
        assertThat(StatusItem.formatAll(items))
            .isEqualTo(
                items.stream()
                    .map(item -> item.policy().status(item.outcome()))
                    .collect(Collectors.joining(", ")));
      }
    }
  }

  private static Outcome anyOutcome(Policy policy, Random random) {
    long remaining = random.nextLong() >>> random.nextInt(12, 64);
    long waitNanos = random.nextLong() >>> random.nextInt(4, 64);
    return new Outcome(
        policy.limit.allowance(), Outcome.Status.FITS, 1, remaining, waitNanos, 0, null);
  }
}
