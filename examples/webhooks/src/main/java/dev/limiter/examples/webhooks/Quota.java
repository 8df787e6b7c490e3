package dev.limiter.examples.webhooks;

import java.util.Locale;
import java.util.function.BiConsumer;

/** How the shop platform counts one shop's calls. It shares no code with the limiter. */
public interface Quota {
  /** Counts a call if there is room, adds the response's headers, and returns whether there was. */
  boolean admit(double nowSeconds, BiConsumer<String, String> addHeader);

  /** Returns a bucket that reports its level as Shopify does. */
  static Quota leakyBucket(int depth, double leakPerSecond) {
    return new Quota() {
      private double emptyAtSeconds;

      @Override
      public boolean admit(double nowSeconds, BiConsumer<String, String> addHeader) {
        double level = Math.max(0, emptyAtSeconds - nowSeconds) * leakPerSecond;
        boolean admitted = level + 1 <= depth;
        if (admitted) {
          level++;
          emptyAtSeconds = nowSeconds + level / leakPerSecond;
        } else {
          addHeader.accept("Retry-After", String.format(Locale.ROOT, "%.3f", 2 / leakPerSecond));
        }
        addHeader.accept("X-Shopify-Shop-Api-Call-Limit", (int) Math.ceil(level) + "/" + depth);
        return admitted;
      }
    };
  }

  /** Returns one-second windows that start with the first call, and report only refusals. */
  static Quota fixedWindow(int callsPerSecond) {
    return new Quota() {
      private double endSeconds;
      private int count;

      @Override
      public boolean admit(double nowSeconds, BiConsumer<String, String> addHeader) {
        if (nowSeconds >= endSeconds) {
          endSeconds = count == 0 ? nowSeconds : endSeconds + Math.floor(nowSeconds - endSeconds);
          endSeconds++;
          count = 0;
        }
        if (++count > callsPerSecond) {
          addHeader.accept("Retry-After", "1");
        }
        return count <= callsPerSecond;
      }
    };
  }
}
