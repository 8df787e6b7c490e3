package dev.limiter.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.limiter.internal.Fingerprint;
import dev.limiter.spi.Allowance;
import java.net.URLEncoder;
import java.util.Locale;

/** The names of keys in Redis. Changing them, or what the script stores, needs a new version. */
final class KeyFormat {
  private static final int VERSION = 1;

  /**
   * A key in Redis. It is held in parts, because only the tag differs from one client to the next.
   *
   * @param tag the part that picks its slot in a Cluster
   */
  record Key(String start, String tag, String suffix) {
    String name() {
      return start + "{" + tag + "}:" + suffix;
    }
  }

  private final String start;

  KeyFormat(String prefix) {
    this.start = prefix + ":" + VERSION + ":";
  }

  /** Returns the end of the keys of one set of counters. */
  static String suffix(String name, Allowance allowance) {
    return URLEncoder.encode(name, UTF_8)
        + ":"
        + allowance.kind().name().toLowerCase(Locale.ROOT)
        + ":"
        + allowance.windowNanos() / 1_000_000;
  }

  /** The client's fingerprint is the tag, so that all limits on one client share a slot. */
  Key counter(String clientKey, String suffix) {
    return new Key(start, Fingerprint.of(clientKey).toString(), suffix);
  }

  /** Returns the set of nodes. The fleet's is tagged "nodes"; other tags serve to test a shard. */
  Key nodes(String tag) {
    return new Key(start, tag, "heartbeats");
  }
}
