package dev.limiter.http;

import dev.limiter.internal.Text;
import java.lang.System.Logger.Level;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds out which address a request really came from. */
final class ClientAddresses {
  private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");

  /**
   * A client.
   *
   * @param key the one spelling of its address, or of its IPv6 network
   * @param exempt whether it is never limited
   */
  record Client(String key, boolean exempt) {}

  private final AddressRanges trustedProxies;
  private final AddressRanges exempt;
  private final String header;
  private final boolean rfc7239;
  private final int ipv6Prefix;
  private final AtomicBoolean warned;

  ClientAddresses(Section settings, AtomicBoolean warned) {
    this.trustedProxies = settings.get("trusted-proxies", AddressRanges.NONE, AddressRanges::parse);
    this.exempt = settings.get("exempt-addresses", AddressRanges.NONE, AddressRanges::parse);
    this.header = settings.get("forwarded-header", "X-Forwarded-For", ClientAddresses::headerName);
    this.rfc7239 = header.equalsIgnoreCase("Forwarded");
    this.ipv6Prefix =
        settings.get(
            "ipv6-prefix", 64, text -> (int) Section.number(text.replaceFirst("^/", ""), 1, 128));
    this.warned = warned;
  }

  static String headerName(String text) {
    if (!HEADER_NAME.matcher(text).matches()) {
      throw new IllegalArgumentException(Text.quote(text) + " is not the name of one header");
    }
    return text;
  }

  boolean hasExemptions() {
    return !exempt.isEmpty();
  }

  /** Returns null if the server gives no address. */
  @Nullable Client find(RequestView request) {
    String text = request.peerAddress();
    if (text == null || text.isEmpty()) {
      return null;
    }
    IpAddress address = IpAddress.parse(text);
    if (address == null) {
      return new Client(text, false);
    }
    if (!trustedProxies.contains(address)) {
      warnOfUntrustedProxy(request, address);
      return client(address, text);
    }
    ForwardedHops hops = new ForwardedHops(request.headers(header), rfc7239);
    do {
      String hop = hops.next();
      IpAddress sender = hop == null ? null : IpAddress.parse(hop);
      if (hop == null || sender == null) {
        // Nothing further left can be believed, so the last trusted hop answers for it.
        break;
      }
      address = sender;
      text = hop;
    } while (trustedProxies.contains(address));
    return client(address, text);
  }

  /** Returns the key of an address that an operator typed, or the text itself. */
  String keyOf(String text) {
    IpAddress address = parseTyped(text);
    return address == null ? text : client(address, address.toString()).key();
  }

  /** Reads an address, or an IPv6 network as logs show it. */
  static @Nullable IpAddress parseTyped(String text) {
    return IpAddress.parse(text.replaceFirst("/\\d+$", ""));
  }

  private Client client(IpAddress address, String text) {
    String key =
        address.isIpv4() || ipv6Prefix == 128
            ? address.canonical(text)
            : address.masked(ipv6Prefix) + "/" + ipv6Prefix;
    return new Client(key, exempt.contains(address));
  }

  private void warnOfUntrustedProxy(RequestView request, IpAddress peer) {
    if (!warned.get()
        && request.header(header) != null
        && AddressRanges.PRIVATE.contains(peer)
        && warned.compareAndSet(false, true)) {
      HttpLimiter.LOG.log(
          Level.WARNING,
          "%s sent %s but is not in trusted-proxies, so all of its clients share one quota. If it is your proxy, add it to trusted-proxies."
              .formatted(peer, header));
    }
  }
}
