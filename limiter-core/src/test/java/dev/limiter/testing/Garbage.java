package dev.limiter.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Random;

/** Seeded random text for parsers: pieces of their own grammar, random bytes, and long runs. */
public final class Garbage {
  private final Random random;
  private final String[] pieces;

  public Garbage(long seed, String... pieces) {
    this.random = new Random(seed);
    this.pieces = pieces;
  }

  public String next() {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(random.nextBoolean() ? 4 : 16); i >= 0; i--) {
      String piece = pieces[random.nextInt(pieces.length)];
      if (random.nextInt(12) == 0) {
        byte[] bytes = new byte[1 + random.nextInt(4)];
        random.nextBytes(bytes);
        piece = new String(bytes, random.nextBoolean() ? ISO_8859_1 : UTF_8);
      }
      text.append(piece.repeat(random.nextInt(2000) == 0 ? 8000 : 1));
    }
    return text.toString();
  }
}
