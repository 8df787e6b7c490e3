package dev.limiter.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.limiter.testing.FakeClock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** A server's quota, in arithmetic that owes nothing to the product's. Times are seconds. */
abstract class SimulatedServer {
  enum Dialect {
    SILENT,
    SHOPIFY,
    GITHUB,
    DRAFT_7,
    DRAFT_10,
    DRAFT_12
  }

  record Reply(int status, Map<String, List<String>> headers) {}

  final int size;

  private SimulatedServer(int size) {
    this.size = size;
  }

  abstract int remaining(double now);

  abstract void take(double now);

  abstract double secondsUntilMore(double now);

  Reply call(double now, Dialect dialect) {
    boolean served = remaining(now) > 0;
    if (served) {
      take(now);
    }
    int left = remaining(now);
    long reset = (long) Math.ceil(secondsUntilMore(now));
    long epoch = NANOSECONDS.toSeconds(FakeClock.START_NANOS) + 7200;
    Map<String, List<String>> headers = new HashMap<>();
    BiConsumer<String, Object> set = (name, value) -> headers.put(name, List.of("" + value));
    switch (dialect) {
      case SILENT -> {}
      case SHOPIFY -> set.accept("X-Shopify-Shop-Api-Call-Limit", (size - left) + "/" + size);
      case GITHUB -> {
        Instant date = Instant.ofEpochSecond(epoch + (long) now);
        set.accept(
            "date", DateTimeFormatter.RFC_1123_DATE_TIME.format(date.atOffset(ZoneOffset.UTC)));
        set.accept("x-ratelimit-limit", size);
        set.accept("x-ratelimit-remaining", left);
        set.accept("x-ratelimit-reset", epoch + (long) Math.ceil(now + secondsUntilMore(now)));
      }
      case DRAFT_7 ->
          set.accept("RateLimit", "limit=" + size + ", remaining=" + left + ", reset=" + reset);
      case DRAFT_10 -> set.accept("RateLimit", "\"api\";r=" + left + ";t=" + reset);
      case DRAFT_12 -> {
        set.accept("RateLimit-Policy", "api;q=" + size);
        set.accept("RateLimit", "api;a=" + left + ";w=" + reset);
      }
    }
    if (!served && dialect != Dialect.GITHUB) {
      set.accept("Retry-After", reset);
    }
    return new Reply(served ? 200 : dialect == Dialect.GITHUB ? 403 : 429, headers);
  }

  static SimulatedServer bucket(int size, double leakPerSecond) {
    return new SimulatedServer(size) {
      double emptyAt;

      double level(double now) {
        return Math.max(0, emptyAt - now) * leakPerSecond;
      }

      @Override
      int remaining(double now) {
        return size - (int) Math.ceil(level(now) - 1e-6);
      }

      @Override
      void take(double now) {
        emptyAt = Math.max(emptyAt, now) + 1 / leakPerSecond;
      }

      @Override
      double secondsUntilMore(double now) {
        return (level(now) - (size - remaining(now) - 1)) / leakPerSecond;
      }
    };
  }

  /** Its first window opens {@code head} seconds before time 0. */
  static SimulatedServer fixedWindow(int size, double seconds, double head) {
    return new SimulatedServer(size) {
      final Map<Long, Integer> counts = new HashMap<>();

      long window(double now) {
        return (long) ((now + head) / seconds);
      }

      @Override
      int remaining(double now) {
        return size - counts.getOrDefault(window(now), 0);
      }

      @Override
      void take(double now) {
        counts.merge(window(now), 1, Integer::sum);
      }

      @Override
      double secondsUntilMore(double now) {
        return (window(now) + 1) * seconds - head - now;
      }
    };
  }

  static SimulatedServer weightedWindow(int size, double seconds) {
    return new SimulatedServer(size) {
      final List<Long> windowsOfCalls = new ArrayList<>();

      @Override
      int remaining(double now) {
        long window = (long) (now / seconds);
        double overlap = window + 1 - now / seconds;
        double previous = overlap * Collections.frequency(windowsOfCalls, window - 1);
        return size - Collections.frequency(windowsOfCalls, window) - (int) Math.ceil(previous);
      }

      @Override
      void take(double now) {
        windowsOfCalls.add((long) (now / seconds));
      }

      @Override
      double secondsUntilMore(double now) {
        return seconds / size;
      }
    };
  }

  static SimulatedServer slidingLog(int size, double seconds) {
    return new SimulatedServer(size) {
      final Deque<Double> times = new ArrayDeque<>();

      @Override
      int remaining(double now) {
        times.removeIf(time -> time + seconds <= now);
        return size - times.size();
      }

      @Override
      void take(double now) {
        times.add(now);
      }

      @Override
      double secondsUntilMore(double now) {
        return times.getFirst() + seconds - now;
      }
    };
  }
}
