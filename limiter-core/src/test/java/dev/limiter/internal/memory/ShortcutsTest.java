package dev.limiter.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.spi.Allowance;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShortcutsTest {
  private final Shortcuts shortcuts = new Shortcuts(() -> 1000);

  private Counter offered(String key) {
    Counter counter = Counter.create(Allowance.Kind.SLIDING);
    counter.key = key;
    shortcuts.offer(key, counter);
    return counter;
  }

  @Test
  void aKeyWithTheSameHashIsNotLedToAnothersCounter() {
    assertThat("Aa").hasSameHashCodeAs("BB");
    Counter counter = offered("Aa");
    assertThat(shortcuts.find("Aa")).isSameAs(counter);
    assertThat(shortcuts.find("BB")).isNull();
  }

  @Test
  void aRetiredCounterIsNotFoundEvenIfItsSlotWasNotCleared() {
    Counter counter = offered("a");
    assertThat(counter.lock()).isTrue();
    counter.retire();
    assertThat(shortcuts.find("a")).isNull();
  }

  @Test
  void aSparedCounterIsNotFoundEvenIfItsSlotWasNotCleared() {
    offered("a").spared = true;
    assertThat(shortcuts.find("a")).isNull();
  }

  @Test
  void growsUntilMostBusyKeysHaveASlot() {
    List<Counter> counters = IntStream.range(0, 1000).mapToObj(i -> offered("k" + i)).toList();
    for (int round = 0; round < 10; round++) {
      counters.forEach(counter -> shortcuts.offer(counter.key, counter));
    }
    assertThat(counters.stream().filter(counter -> shortcuts.find(counter.key) == counter))
        .hasSizeGreaterThan(700);
  }
}
