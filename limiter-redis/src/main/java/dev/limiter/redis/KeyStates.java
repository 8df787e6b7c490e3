package dev.limiter.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import dev.limiter.internal.Fingerprint;
import dev.limiter.internal.Timer;
import java.time.Duration;
import java.util.Collection;
import java.util.function.Function;

/**
 * The states of the keys that this node has seen lately, within a bound.
 *
 * <p>Each access that Caffeine hears of relinks its lists, which the collector must then scan. So
 * while there is room to spare, it hears of only enough to keep a key from expiring. Nearer the
 * bound it hears of all, because it must evict idle states, not those with permits yet to report.
 */
final class KeyStates {
  private final Function<String, KeyState> create;
  private final Timer timer;
  private final long crowdedKeys;
  private final long touchEverySeconds;
  private final Cache<Object, KeyState> cache;
  private final Policy<Object, KeyState> policy;

  KeyStates(Function<String, KeyState> create, long retentionNanos, long maxKeys, Timer timer) {
    this.create = create;
    this.timer = timer;
    this.crowdedKeys = maxKeys / 2;
    this.touchEverySeconds = Math.max(1, NANOSECONDS.toSeconds(retentionNanos / 4));
    this.cache =
        Caffeine.newBuilder()
            .maximumSize(maxKeys)
            // Long enough for a state's permits to be reported, even after an outage.
            .expireAfterAccess(Duration.ofNanos(retentionNanos).plusSeconds(touchEverySeconds + 5))
            .ticker(timer::nanoTime)
            .executor(Runnable::run)
            .scheduler((executor, task, delay, unit) -> timer.schedule(task, unit.toNanos(delay)))
            .build();
    this.policy = cache.policy();
  }

  KeyState get(String key) {
    Object id = Fingerprint.compact(key);
    int nowSeconds = (int) NANOSECONDS.toSeconds(timer.nanoTime());
    KeyState state = cache.estimatedSize() < crowdedKeys ? policy.getIfPresentQuietly(id) : null;
    if (state == null || nowSeconds - state.touchedSeconds >= touchEverySeconds) {
      state = cache.get(id, unused -> create.apply(key));
      state.touchedSeconds = nowSeconds;
    }
    return state;
  }

  Collection<KeyState> all() {
    return cache.asMap().values();
  }

  long size() {
    cache.cleanUp();
    return cache.estimatedSize();
  }
}
