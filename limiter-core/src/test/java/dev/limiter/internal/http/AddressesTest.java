package dev.limiter.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.testing.FakeRequest;
import dev.limiter.testing.Garbage;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.ipv6.IPv6Address;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressesTest extends HttpFixture {
  private String clientOf(FakeRequest request, String... settings) {
    List<String> keys = new ArrayList<>();
    start(builder(settings).set("limit", "1/min").listener(event -> keys.add(event.key())));
    for (int i = 0; i < 2; i++) {
      request.setAttribute("dev.limiter.verdict", "");
      send(request);
    }
    return keys.get(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          192.0.2.8                         | 192.0.2.8
          192.000.002.008                   | 192.0.2.8
          192.0.2.8:5123                    | 192.0.2.8
          ::ffff:192.0.2.8                  | 192.0.2.8
          [0:0:0:0:0:FFFF:C000:0208]:1      | 192.0.2.8
          ::ffff:ffff:ffff                  | 255.255.255.255
          [2001:DB8:0:1:0:0:0:5]            | 2001:db8:0:1::/64
          2001:db8::1:ffff:0:0:9%eth0       | 2001:db8:0:1::/64
          """)
  void everySpellingOfAnAddressGivesOneKey(String address, String key) {
    assertThat(clientOf(get("/").with("X-Forwarded-For", address), "trusted-proxies=192.0.2.1"))
        .isEqualTo(key);
    if (address.contains(":")) {
      assertThat(clientOf(get("/").from(address))).isEqualTo(key);
    }
  }

  @Test
  void theIpv6PrefixSaysWhatOneClientIs() {
    assertThat(clientOf(get("/").from("2001:db8:1:2ff::1"), "ipv6-prefix=/56"))
        .isEqualTo("2001:db8:1:200::/56");
    assertThat(clientOf(get("/").from("2001:db8:0::1"), "ipv6-prefix=128"))
        .isEqualTo("2001:db8::1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          X-Forwarded-For | 198.51.100.1, 203.0.113.7, 10.0.0.2                       | 203.0.113.7
          X-Forwarded-For | 198.51.100.1 NEWLINE 203.0.113.7:44,, NEWLINE 10.0.0.2    | 203.0.113.7
          X-Forwarded-For | 10.0.0.3, 10.0.0.2                                        | 10.0.0.3
          X-Forwarded-For | 198.51.100.1, unknown, 10.0.0.2                           | 10.0.0.2
          X-Forwarded-For | localhost                                                 | 10.0.0.1
          X-Real-IP       | 203.0.113.7                                               | 203.0.113.7
          Forwarded       | for=198.51.100.1, proto=https;For="[2001:db8::5]:8443"    | 2001:db8::/64
          Forwarded       | for="198.51.100.1, for=203.0.113.7;by=10.0.0.1            | 203.0.113.7
          Forwarded       | for=203.0.113.7;host="a,for=198.51.100.1;\\"x"            | 203.0.113.7
          Forwarded       | for=198.51.100.1, for=_hidden                             | 10.0.0.1
          Forwarded       | for=198.51.100.1, proto=https                             | 10.0.0.1
          """)
  void hopsAreWalkedFromTheRight(String header, String lines, String client) {
    FakeRequest request = get("/").from("10.0.0.1");
    Stream.of(lines.split("NEWLINE", -1)).forEach(line -> request.with(header, line));
    assertThat(clientOf(request, "trusted-proxies=Private", "forwarded-header=" + header))
        .isEqualTo(client);
  }

  @Test
  void onlyTheConfiguredHeaderFromATrustedPeerIsBelieved() {
    assertThat(
            clientOf(
                get("/").from("10.0.0.1").with("Forwarded", "for=203.0.113.7"),
                "trusted-proxies=10.0.0.0/8"))
        .isEqualTo("10.0.0.1");
    assertThat(
            clientOf(
                get("/").with("X-Forwarded-For", "203.0.113.7"),
                "trusted-proxies=10.0.0.0/8, ::/0"))
        .isEqualTo("192.0.2.1");
    assertThat(log.linesWith("trusted-proxies")).isEmpty();
  }

  @Test
  void anUntrustedPrivateProxyIsWarnedOfOnce() {
    assertThat(clientOf(get("/").from("10.0.0.1").with("X-Forwarded-For", "203.0.113.7")))
        .isEqualTo("10.0.0.1");
    assertThat(log.linesWith("WARNING 10.0.0.1 sent X-Forwarded-For")).hasSize(1);
  }

  @Test
  void exemptAddressesAreNeverLimited() {
    start(
        "limit=1/min",
        "key=global",
        "trusted-proxies=10.0.0.1",
        "exempt-addresses=10.0.0.0/8\n2001:db8::1");
    assertThat(admitted(3, () -> get("/").from("2001:db8::1"))).isEqualTo(3);
    assertThat(admitted(3, () -> get("/").from("10.0.0.1").with("X-Forwarded-For", "203.0.113.7")))
        .isEqualTo(1);
    assertThat(send(get("/").from("2001:db8::2")).status()).isEqualTo(429);
  }

  @Test
  void agreesWithTheIpAddressLibraryOnEverySpellingAndRange() {
    Random random = new Random(3);
    for (int i = 0; i < 5000; i++) {
      byte[] bytes = new byte[16];
      for (int b = 0; b < 16; b += 2) {
        int group = random.nextInt(3) == 0 ? 0 : random.nextInt(1 << random.nextInt(17));
        bytes[b] = (byte) (group >> 8);
        bytes[b + 1] = (byte) group;
      }
      IPv6Address expected = new IPv6Address(bytes);
      for (String text :
          List.of(
              expected.toFullString(),
              expected.toMixedString(),
              expected.toCompressedString(),
              expected.toNormalizedString())) {
        assertThat(IpAddress.parse(text)).as(text).hasToString(expected.toCanonicalString());
      }
      int bits = random.nextInt(129);
      IPAddress block = expected.toPrefixBlock(bits);
      bytes[random.nextInt(16)] ^= (byte) (1 << random.nextInt(8));
      IPv6Address near = new IPv6Address(bytes);
      assertThat(
              AddressRanges.parse(expected + "/" + bits).contains(IpAddress.parse(near.toString())))
          .isEqualTo(block.contains(near));
    }
  }

  @Test
  void agreesWithTheIpAddressLibraryOnRandomText() {
    var strict =
        new inet.ipaddr.IPAddressStringParameters.Builder()
            .allowEmpty(false)
            .allowAll(false)
            .allowSingleSegment(false)
            .allowPrefix(false)
            .allowMask(false)
            .allow_inet_aton(false)
            .allowWildcardedSeparator(false)
            .setRangeOptions(inet.ipaddr.AddressStringParameters.RangeParameters.NO_RANGE)
            .toParams();
    Garbage garbage =
        new Garbage(
            4, ":", "::", "1", "0", "ffff", "1:2:3:", "a:", ".", "1.2", ".255", ".256", "1.2.3.4");
    int valid = 0;
    for (int i = 0; i < 100_000; i++) {
      String text = garbage.next();
      IpAddress actual = IpAddress.parse(text);
      // Ports and zones are ours alone, and the library allows any number of leading zeros.
      if (text.matches("[\\da-f:.]{1,60}")
          && !text.matches("[\\d.]+:\\d+|.*[\\da-f]{5}.*|.*\\d{4}\\..*|.*\\.\\d{4}.*")) {
        IPAddress expected = new IPAddressString(text, strict).getAddress();
        if (expected != null && expected.isIPv6() && expected.toIPv6().isIPv4Mapped()) {
          expected = expected.toIPv6().getEmbeddedIPv4Address();
        }
        assertThat(Objects.toString(actual, null))
            .as(text)
            .isEqualTo(expected == null ? null : expected.toCanonicalString());
        valid += actual == null ? 0 : 1;
      }
    }
    assertThat(valid).isGreaterThan(1000);
  }
}
