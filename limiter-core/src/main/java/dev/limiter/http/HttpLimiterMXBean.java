package dev.limiter.http;

import java.util.List;
import java.util.Map;

/**
 * The JMX view of an {@link HttpLimiter}, at {@code dev.limiter:type=HttpLimiter,name=NAME}. A key
 * may be given as the client sends it, as an address, or as a fingerprint in {@link
 * #getMostRefused}.
 */
public interface HttpLimiterMXBean {
  /** Returns the settings of each rule in force. */
  Map<String, String> getRules();

  /** Returns the figures of each rule. */
  Map<String, RuleStats> getStats();

  /** Returns the keys that each rule has lately refused most. */
  Map<String, List<RefusedKey>> getMostRefused();

  /** Describes what a key has left under each of a rule's limits, and charges nothing. */
  List<String> peek(String rule, String key);

  /**
   * Gives a key its whole quota back.
   *
   * @return false if it had used none, as when the key is mistyped or the fingerprint has left
   *     {@link #getMostRefused}
   */
  boolean reset(String rule, String key);

  /** Returns how logs and {@link #getMostRefused} show a key of this rule. */
  String fingerprint(String rule, String key);
}
