package dev.limiter.internal.http;

import static java.util.Objects.requireNonNull;

import dev.limiter.internal.Text;
import java.lang.System.Logger.Level;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds out which address a request really came from. */
final class ClientAddresses {
  private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");

  /** What {@link #find} returns for a client that is never limited. */
  static final String EXEMPT = "";

  private final AddressRanges trustedProxies;
  private final AddressRanges exempt;
  private final String header;
  private final boolean rfc7239;
  private final boolean comparesRanges;
  private final int ipv6Prefix;
  private final String networkSuffix;
  private final AtomicBoolean warned;

  /**
   * Saves reading the same few proxies' addresses again. A slot is set once; races are harmless.
   */
  private final @Nullable String[] knownProxies = new String[16];

  ClientAddresses(Section settings, AtomicBoolean warned) {
    this.trustedProxies = settings.get("trusted-proxies", AddressRanges.NONE, AddressRanges::parse);
    this.exempt = settings.get("exempt-addresses", AddressRanges.NONE, AddressRanges::parse);
    this.header = settings.get("forwarded-header", "X-Forwarded-For", ClientAddresses::headerName);
    this.rfc7239 = header.equalsIgnoreCase("Forwarded");
    this.ipv6Prefix =
        settings.get(
            "ipv6-prefix", 64, text -> (int) Section.number(text.replaceFirst("^/", ""), 1, 128));
    this.networkSuffix = "/" + ipv6Prefix;
    this.comparesRanges = !trustedProxies.isEmpty() || !exempt.isEmpty();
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

  /**
   * Returns the one spelling of the client's address or IPv6 network, or {@link #EXEMPT}, or null
   * if the server gives no address.
   */
  @Nullable String find(ServerRequest request) {
    String text = request.peerAddress();
    if (text == null || text.isEmpty()) {
      return null;
    }
    // Servers spell IPv4 in one way, so it needs reading only to be compared with a range.
    if (!comparesRanges && text.indexOf(':') < 0) {
      warnOfUntrustedProxy(request, text);
      return text;
    }
    int slot = text.charAt(text.length() - 1) & (knownProxies.length - 1);
    if (text.equals(knownProxies[slot])) {
      return behindProxy(request, text);
    }
    IpAddress address = IpAddress.parse(text);
    if (address != null && trustedProxies.contains(address)) {
      if (knownProxies[slot] == null) {
        knownProxies[slot] = text;
      }
      return behindProxy(request, text);
    }
    warnOfUntrustedProxy(request, text);
    return address == null ? text : client(address, text);
  }

  /**
   * Left of a hop that is no address, nothing can be believed, so the last proxy answers for it.
   */
  private String behindProxy(ServerRequest request, String proxy) {
    ForwardedHops hops = new ForwardedHops(request.headers(header), rfc7239);
    for (String hop; (hop = hops.next()) != null; proxy = hop) {
      IpAddress sender = IpAddress.parse(hop);
      if (sender == null) {
        break;
      }
      if (!trustedProxies.contains(sender)) {
        return client(sender, hop);
      }
    }
    return client(requireNonNull(IpAddress.parse(proxy)), proxy);
  }

  /** Returns the key of an address that an operator typed, or the text itself. */
  String keyOf(String text) {
    IpAddress address = parseTyped(text);
    return address == null ? text : key(address, address.toString());
  }

  /** Reads an address, or an IPv6 network as logs show it. */
  static @Nullable IpAddress parseTyped(String text) {
    return IpAddress.parse(text.replaceFirst("/\\d+$", ""));
  }

  private String client(IpAddress address, String text) {
    return exempt.contains(address) ? EXEMPT : key(address, text);
  }

  private String key(IpAddress address, String text) {
    return address.isIpv4() || ipv6Prefix == 128
        ? address.canonical(text)
        : address.masked(ipv6Prefix).ipv6Text(networkSuffix);
  }

  private void warnOfUntrustedProxy(ServerRequest request, String text) {
    IpAddress peer = warned.get() || request.header(header) == null ? null : IpAddress.parse(text);
    if (peer != null && AddressRanges.PRIVATE.contains(peer) && warned.compareAndSet(false, true)) {
      Engine.LOG.log(
          Level.WARNING,
          "%s sent %s but is not in trusted-proxies, so all of its clients share one quota. If it is your proxy, add it to trusted-proxies."
              .formatted(peer, header));
    }
  }
}
