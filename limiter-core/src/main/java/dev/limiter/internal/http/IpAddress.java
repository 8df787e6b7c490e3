package dev.limiter.internal.http;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * An IP address, read from its text alone and never from DNS. IPv4 is held as {@code
 * ::ffff:a.b.c.d}, so that both spellings are one address.
 */
record IpAddress(long high, long low) {
  private static final long IPV4_MARK = 0xFFFFL << 32;

  /** Reads an address with or without brackets, a port or a zone. Returns null for other text. */
  static @Nullable IpAddress parse(String text) {
    long quad = dottedQuad(text, 0, text.length());
    return quad >= 0 ? new IpAddress(0, IPV4_MARK | quad) : parseWithColon(text);
  }

  private static @Nullable IpAddress parseWithColon(String text) {
    int colon = text.indexOf(':');
    if (colon < 0) {
      return null;
    }
    if (text.charAt(0) == '[') {
      int close = text.indexOf(']');
      return close > 0 && isPortOrEnd(text, close + 1) ? ipv6(text, 1, close) : null;
    }
    if (text.indexOf(':', colon + 1) < 0) {
      return isPortOrEnd(text, colon) ? ipv4(text, colon) : null;
    }
    return ipv6(text, 0, text.length());
  }

  /** Accepts the obfuscated ports of RFC 7239 too. */
  private static boolean isPortOrEnd(String text, int index) {
    if (index == text.length() || text.startsWith(":_", index)) {
      return true;
    }
    int digits = text.length() - index - 1;
    for (int i = index + 1; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return text.charAt(index) == ':' && digits >= 1 && digits <= 5;
  }

  private static @Nullable IpAddress ipv4(String text, int end) {
    long bits = dottedQuad(text, 0, end);
    return bits < 0 ? null : new IpAddress(0, IPV4_MARK | bits);
  }

  /** Returns 32 bits, or -1. Leading zeros are decimal, as in the JDK. */
  private static long dottedQuad(String text, int start, int end) {
    long bits = 0;
    int octet = 0;
    int digits = 0;
    int dots = 0;
    for (int i = start; i < end; i++) {
      char c = text.charAt(i);
      if (c >= '0' && c <= '9' && digits < 3) {
        octet = octet * 10 + (c - '0');
        digits++;
      } else if (c == '.' && digits > 0 && octet <= 255 && dots < 3) {
        bits = bits << 8 | octet;
        octet = 0;
        digits = 0;
        dots++;
      } else {
        return -1;
      }
    }
    return dots == 3 && digits > 0 && octet <= 255 ? bits << 8 | octet : -1;
  }

  private static @Nullable IpAddress ipv6(String text, int start, int endWithZone) {
    int zone = text.indexOf('%', start);
    int end = zone >= 0 && zone < endWithZone ? zone : endWithZone;
    // Groups shift in from the right. Those before the gap are then set aside, at the far left.
    long high = 0;
    long low = 0;
    long headHigh = 0;
    long headLow = 0;
    int count = 0;
    boolean gap = text.startsWith("::", start);
    for (int i = gap ? start + 2 : start; i < end; ) {
      int groupStart = i;
      long group = 0;
      while (i < end && HexFormat.isHexDigit(text.charAt(i))) {
        group = group << 4 | HexFormat.fromHexDigit(text.charAt(i++));
      }
      int bits = 16;
      if (i == groupStart || i - groupStart > 4) {
        return null;
      } else if (i < end && text.charAt(i) == '.') {
        group = dottedQuad(text, groupStart, end);
        bits = 32;
        i = end;
      }
      count += bits / 16;
      if (group < 0 || count > 8 || (i < end && (text.charAt(i) != ':' || ++i == end))) {
        return null;
      }
      high = high << bits | low >>> (64 - bits);
      low = low << bits | group;
      if (i < end && text.charAt(i) == ':' && !gap) {
        int shift = 16 * (8 - count);
        headHigh = shift < 64 ? high << shift | low >>> (64 - shift) : low << (shift - 64);
        headLow = shift < 64 ? low << shift : 0;
        high = 0;
        low = 0;
        gap = true;
        i++;
      }
    }
    return gap == (count < 8) ? new IpAddress(headHigh | high, headLow | low) : null;
  }

  boolean isIpv4() {
    return high == 0 && (low >>> 32) == 0xFFFF;
  }

  /** Keeps the first bits of the 128. */
  IpAddress masked(int bits) {
    return new IpAddress(high & mask(bits), low & mask(bits - 64));
  }

  private static long mask(int bits) {
    return bits <= 0 ? 0 : bits >= 64 ? -1L : -1L << (64 - bits);
  }

  /** Returns the one spelling of this address: a dotted quad, or IPv6 as RFC 5952 writes it. */
  @Override
  public String toString() {
    return isIpv4() ? octet(0) + "." + octet(1) + "." + octet(2) + "." + octet(3) : ipv6Text("");
  }

  /** Returns the one spelling of an IPv6 address, followed by ASCII text. */
  @SuppressWarnings("deprecation") // The constructor is right for ASCII, and needs no decoder.
  String ipv6Text(String suffix) {
    int gapStart = -1;
    int gapLength = 1;
    for (int i = 0, run = 0; i < 8; i++) {
      run = group(i) == 0 ? run + 1 : 0;
      if (run > gapLength) {
        gapLength = run;
        gapStart = i + 1 - run;
      }
    }
    byte[] text = new byte[40 + suffix.length()];
    int length = 0;
    for (int i = 0; i < 8; i++) {
      if (i == gapStart) {
        if (i == 0) {
          text[length++] = ':';
        }
        text[length++] = ':';
        i += gapLength - 1;
      } else {
        for (int shift = (31 - Integer.numberOfLeadingZeros(group(i) | 1)) & ~3;
            shift >= 0;
            shift -= 4) {
          text[length++] = (byte) "0123456789abcdef".charAt((group(i) >> shift) & 15);
        }
        text[length] = ':';
        length += i < 7 ? 1 : 0;
      }
    }
    for (int i = 0; i < suffix.length(); i++) {
      text[length++] = (byte) suffix.charAt(i);
    }
    return new String(text, 0, 0, length);
  }

  /** Like {@link #toString}, but reuses the text that was parsed if it is already that spelling. */
  String canonical(String parsed) {
    // Every other spelling of an IPv4 address is longer.
    int length =
        7 + digitsAfterFirst(0) + digitsAfterFirst(1) + digitsAfterFirst(2) + digitsAfterFirst(3);
    return isIpv4() && parsed.length() == length && parsed.charAt(0) != ':' ? parsed : toString();
  }

  /** Takes signs, since a branch on a client's address is a guess that often fails. */
  private int digitsAfterFirst(int index) {
    return ((9 - octet(index)) >>> 31) + ((99 - octet(index)) >>> 31);
  }

  private int octet(int index) {
    return (int) (low >>> (24 - 8 * index)) & 0xFF;
  }

  private int group(int index) {
    return (int) ((index < 4 ? high : low) >>> (48 - 16 * (index & 3))) & 0xFFFF;
  }
}
