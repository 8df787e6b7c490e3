package dev.limiter.redis;

import static java.util.Objects.requireNonNullElse;

import dev.limiter.internal.Text;
import dev.limiter.internal.UrlEncoded;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslVerifyMode;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Redis URI. {@code java.net.URI} is no help here: it quotes its input in errors, and it takes
 * part of a password that holds {@code #} or {@code /} for the host, which would then be logged.
 */
final class RedisAddress {
  private static final Pattern URI =
      Pattern.compile(
          "(?i:(?:redis|valkey)(?<tls>s)?(?<sentinel>-sentinel)?)://(?:(?<credentials>.*)@)?"
              + "(?<hosts>[^/?#]+)(?:/(?<database>\\d{0,5}))?(?:\\?(?<query>[^#]*))?(?:#(?<master>.+))?");
  private static final Pattern HOST =
      Pattern.compile("(?:([\\w.-]+)|\\[([\\da-fA-F:.]+)])(?::(\\d{1,5}))?");
  private static final List<String> PARAMETERS =
      List.of("sentinelMasterId", "sentinelPassword", "verifyPeer", "clientName");

  private final List<RedisURI> seeds = new ArrayList<>();
  private final List<String> secrets = new ArrayList<>();
  private final Matcher parts;
  private final Map<String, List<String>> parameters;

  private RedisAddress(Matcher parts) {
    this.parts = parts;
    this.parameters =
        UrlEncoded.fields(requireNonNullElse(parts.group("query"), "").replace("+", "%2B"));
    if (String.valueOf(parts.group("credentials")).contains("sentinelPassword=")
        || !String.valueOf(parts.group("master")).matches("[\\w.:-]+")) {
      throw malformed(
          "the master's name is odd, or a sentinelPassword needs its @, # and & percent-encoded");
    }
    if (!PARAMETERS.containsAll(parameters.keySet())) {
      throw malformed("its only parameters are " + String.join(", ", PARAMETERS));
    }
    List<String> hosts = Text.items(parts.group("hosts"));
    String master =
        parts.group("master") != null ? parts.group("master") : parameter("sentinelMasterId");
    if (hosts.isEmpty() || (parts.group("sentinel") == null) != (master == null)) {
      throw malformed("it needs a host, and a #master if and only if it is redis-sentinel://");
    }
    if (master == null) {
      hosts.forEach(host -> seeds.add(logIn(server(host, RedisURI.DEFAULT_REDIS_PORT))));
    } else {
      RedisURI.Builder primary = RedisURI.builder().withSentinelMasterId(master);
      hosts.forEach(host -> primary.withSentinel(sentinel(host)));
      seeds.add(logIn(secure(primary)));
    }
  }

  static RedisAddress parse(String uri) {
    Matcher parts = URI.matcher(Text.strip(uri));
    if (!parts.matches()) {
      throw malformed(
          "expected redis://[[user]:password@]host[:port][/database], rediss:// or redis-sentinel://");
    }
    return new RedisAddress(parts);
  }

  List<RedisURI> seeds() {
    return seeds;
  }

  String redact(String message) {
    for (String secret : secrets) {
      message = message.replace(secret, "***");
    }
    return message;
  }

  private RedisURI.Builder server(String text, int defaultPort) {
    Matcher host = HOST.matcher(text);
    int port =
        !host.matches() ? 0 : host.group(3) == null ? defaultPort : Integer.parseInt(host.group(3));
    if (port < 1 || port > 65_535) {
      throw malformed("expected a host name or address, and perhaps a port from 1 to 65535");
    }
    return secure(RedisURI.Builder.redis(requireNonNullElse(host.group(1), host.group(2)), port));
  }

  private RedisURI.Builder secure(RedisURI.Builder builder) {
    String verify = requireNonNullElse(parameter("verifyPeer"), "full").toUpperCase(Locale.ROOT);
    if (!List.of("FULL", "CA", "NONE").contains(verify)) {
      throw malformed("verifyPeer is one of full, ca and none");
    }
    return builder
        .withSsl(parts.group("tls") != null)
        .withVerifyPeer(SslVerifyMode.valueOf(verify))
        .withTimeout(Connector.PATIENCE);
  }

  private RedisURI sentinel(String host) {
    RedisURI.Builder sentinel = server(host, RedisURI.DEFAULT_SENTINEL_PORT);
    String password = parameter("sentinelPassword");
    return (password == null || password.isEmpty()
            ? sentinel
            : sentinel.withPassword(secret(password)))
        .build();
  }

  private RedisURI logIn(RedisURI.Builder builder) {
    String credentials = requireNonNullElse(parts.group("credentials"), "");
    int colon = credentials.indexOf(':');
    String password = UrlEncoded.decodePath(credentials.substring(colon + 1));
    if (colon > 0) {
      builder.withAuthentication(
          UrlEncoded.decodePath(credentials.substring(0, colon)), secret(password));
    } else if (!password.isEmpty()) {
      builder.withPassword(secret(password));
    }
    String database = requireNonNullElse(parts.group("database"), "");
    return builder
        .withDatabase(database.isEmpty() ? 0 : Integer.parseInt(database))
        .withClientName(requireNonNullElse(parameter("clientName"), "limiter"))
        .build();
  }

  private char[] secret(String password) {
    if (!password.isEmpty()) {
      secrets.add(password);
    }
    return password.toCharArray();
  }

  private @Nullable String parameter(String name) {
    return parameters.containsKey(name) ? parameters.get(name).get(0) : null;
  }

  private static IllegalArgumentException malformed(String cause) {
    return new IllegalArgumentException("the Redis URI is malformed: " + cause);
  }
}
