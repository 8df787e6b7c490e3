package dev.limiter.redis;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.testing.FakeClock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyStatesTest {
  private final FakeClock clock = new FakeClock();
  private final KeyStates states =
      new KeyStates(key -> new KeyState(null, null, null), SECONDS.toNanos(60), 1000, clock);

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 14, 15, 60})
  void aStateOutlastsItsLastUseByTheRetentionAndThenLeaves(int secondsApart) {
    KeyState state = states.get("k");
    for (int uses = 0; uses < 20; uses++) {
      for (int i = 0; i < uses; i++) {
        clock.advanceSeconds(secondsApart);
        assertThat(states.get("k")).isSameAs(state);
      }
      clock.advanceSeconds(64);
      assertThat(states.get("k")).isSameAs(state);
    }
    clock.advanceSeconds(81);
    assertThat(states.size()).isZero();
  }

  @Test
  void aFloodOfOneOffKeysIsBoundedAndLeavesABusyKeyItsState() {
    KeyState busy = states.get("busy");
    for (int i = 0; i < 200_000; i++) {
      states.get("one-off-" + i);
      if (i % 100 == 0) {
        assertThat(states.get("busy")).isSameAs(busy);
      }
    }
    assertThat(states.size()).isEqualTo(1000);
  }
}
