package dev.limiter.internal.http;

import dev.limiter.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A set of CIDR ranges. */
final class AddressRanges {
  private static final Pattern RANGE =
      Pattern.compile("([\\d.]+|\\[?[\\da-f.]*:[\\da-f.]*:[\\da-f:.]*]?)(?:/(\\d{1,3}))?");

  static final AddressRanges NONE = new AddressRanges(new Range[0]);

  /** Private, loopback, link-local and carrier-grade NAT addresses. */
  static final AddressRanges PRIVATE =
      parse(
          "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 127.0.0.0/8 169.254.0.0/16 100.64.0.0/10"
              + " ::1 fc00::/7 fe80::/10");

  private record Range(long high, long low, long highMask, long lowMask, boolean ipv4) {
    boolean contains(IpAddress address) {
      return (address.low() & lowMask) == low
          && (address.high() & highMask) == high
          && address.isIpv4() == ipv4;
    }
  }

  private final Range[] ranges;

  private AddressRanges(Range[] ranges) {
    this.ranges = ranges;
  }

  static AddressRanges parse(String list) {
    List<Range> ranges = new ArrayList<>();
    for (String item : Text.items(Text.fold(list).replaceAll(" ?/ ?", "/"))) {
      if (item.equals("private")) {
        ranges.addAll(List.of(PRIVATE.ranges));
      } else if (!item.equals("none")) {
        ranges.add(range(item));
      }
    }
    return new AddressRanges(ranges.toArray(Range[]::new));
  }

  private static Range range(String text) {
    Matcher parts = RANGE.matcher(text);
    IpAddress address = parts.matches() ? IpAddress.parse(parts.group(1)) : null;
    if (address == null) {
      throw new IllegalArgumentException(
          Text.quote(text) + " is not an IP address, a range such as 10.0.0.0/8, or \"private\"");
    }
    int width = text.contains(":") ? 128 : 32;
    int prefix = parts.group(2) == null ? width : Integer.parseInt(parts.group(2));
    if (prefix > width) {
      throw new IllegalArgumentException(Text.quote(text) + " has more than " + width + " bits");
    }
    int bits = 128 - width + prefix;
    IpAddress network = address.masked(bits);
    IpAddress mask = new IpAddress(-1, -1).masked(bits);
    return new Range(network.high(), network.low(), mask.high(), mask.low(), network.isIpv4());
  }

  boolean isEmpty() {
    return ranges.length == 0;
  }

  boolean contains(IpAddress address) {
    for (Range range : ranges) {
      if (range.contains(address)) {
        return true;
      }
    }
    return false;
  }
}
