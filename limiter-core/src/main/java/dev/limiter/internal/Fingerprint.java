package dev.limiter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * The first 128 bits of the SHA-256 of a key's UTF-8, to stand for a key that is long or secret.
 *
 * @param high the first 64 bits
 * @param low the next 64 bits
 */
public record Fingerprint(long high, long low) {
  private static final int MAX_PLAIN_CHARS = 64;

  /** Returns the fingerprint of a key. */
  public static Fingerprint of(String key) {
    try {
      ByteBuffer digest =
          ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(key.getBytes(UTF_8)));
      return new Fingerprint(digest.getLong(), digest.getLong());
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every Java platform has SHA-256", e);
    }
  }

  /** Returns a map key of bounded size: a short key itself, or a long one's fingerprint. */
  public static Object compact(String key) {
    return isShort(key) ? key : of(key);
  }

  /** Returns whether {@link #compact} leaves this key as it is. */
  public static boolean isShort(String key) {
    return key.length() <= MAX_PLAIN_CHARS;
  }

  /** Returns the first 16 hex digits, which is how operators see a key. */
  public String label() {
    return HexFormat.of().toHexDigits(high);
  }

  /** Returns all 32 hex digits. */
  @Override
  public String toString() {
    return label() + HexFormat.of().toHexDigits(low);
  }
}
