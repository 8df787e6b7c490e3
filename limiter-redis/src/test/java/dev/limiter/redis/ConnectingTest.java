package dev.limiter.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.limiter.RateLimiter;
import dev.limiter.http.HttpLimiter;
import dev.limiter.internal.Text;
import dev.limiter.redis.testing.RedisServer;
import dev.limiter.testing.Garbage;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectingTest extends RedisFixture {
  private static final String PASSWORD = "hunter2#/@?x";

  private void assertCounts(RedisStore store) {
    assertThat(admitted(limiter(store, "2/h"), UUID.randomUUID().toString(), 3)).isEqualTo(2);
    assertThat(stats(store, "2/h").fallbackDecisions()).isZero();
  }

  private static void assertRejected(String uri, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> HttpLimiter.builder().set("limit", "1/s").set("store", uri).build())
        .withMessageStartingWith("Setting \"store\"")
        .withMessageContaining(cause)
        .withMessageNotContaining("hunter")
        .withNoCause();
  }

  @Test
  void passwordsUsersAndDatabasesWorkAndWrongOnesStopStartUp() {
    redis.call(
        "ACL",
        "SETUSER",
        "app",
        "on",
        ">" + PASSWORD,
        "~limiter:*",
        "+@read",
        "+@write",
        "+@scripting",
        "+@connection",
        "+time");
    redis.call("ACL", "SETUSER", "weak", "on", ">hunter4", "~*", "+@all", "-time");
    redis.call("CONFIG", "SET", "requirepass", PASSWORD);
    String host = "127.0.0.1:" + redis.port();
    assertCounts(closing(patient().connect("REDIS://:" + PASSWORD + "@" + host + "/3")));
    assertCounts(
        closing(
            patient().connect("valkey://app:" + URLEncoder.encode(PASSWORD, UTF_8) + "@" + host)));
    assertRejected("redis://:hunter3@" + host, "WRONGPASS");
    assertRejected("redis://" + host, "NOAUTH");
    assertRejected("redis://weak:hunter4@" + host, "script");
    assertThat(log.lines()).isEmpty();
  }

  @Test
  void aWrongPasswordFoundAfterStartUpIsLoggedWithoutIt() {
    RedisServer late = closing(new RedisServer("requirepass other"));
    closing(RedisStore.connect("redis://:" + PASSWORD + "@127.0.0.1:" + late.port()));
    late.restart();
    RedisServer.await("it is logged", () -> !log.linesWith("WRONGPASS").isEmpty());
    assertThat(log.lines()).hasSize(2).noneMatch(line -> line.contains("hunter"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis://",
        "redis://app:hunter2",
        "redis-sentinel://127.0.0.1?sentinelPassword=a@hunter2#m",
        "redis-sentinel://127.0.0.1?sentinelPassword=a#hunter2#m",
        "redis://:hunter2@",
        "redis://:hunter2@127.0.0.1:99999",
        "redis://:hunter2@127.0.0.1/one",
        "redis://127.0.0.1?password=hunter2",
        "redis-sentinel://:hunter2@127.0.0.1",
        "rediss://:hunter2@127.0.0.1?verifyPeer=no",
        "redis-socket://hunter2@/tmp/redis"
      })
  void aMalformedUriStopsStartUp(String uri) {
    assertRejected(uri, "malformed");
  }

  @Test
  void randomUrisGiveAnAddressOrTheirOwnError() {
    Garbage garbage =
        new Garbage(
            6,
            "a",
            "1",
            ":",
            "@",
            "/",
            ",",
            "#",
            "?",
            "[::1]",
            "%",
            "verifyPeer=ca",
            "clientName=",
            "&");
    for (int i = 0; i < 20_000; i++) {
      try {
        assertThat(
                RedisAddress.parse(
                        (i % 2 == 0 ? "redis://" : "rediss-sentinel://") + garbage.next())
                    .seeds())
            .isNotEmpty();
      } catch (IllegalArgumentException e) {
        assertThat(e).hasMessageStartingWith("the Redis URI is malformed");
      }
    }
  }

  @Test
  void tlsChecksTheCertificate(@TempDir Path folder) throws Exception {
    Path keyStore = folder.resolve("redis.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    List<String> command = new ArrayList<>(List.of(keytool, "-keystore", keyStore.toString()));
    command.addAll(
        Text.items(
            "-genkeypair -alias redis -keyalg EC -dname CN=redis -ext san=ip:127.0.0.1 -storepass changeit"));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(keyStore.toFile(), "changeit".toCharArray());
    Path certificate = pem(folder, "CERTIFICATE", keys.getCertificate("redis").getEncoded());
    Path key =
        pem(folder, "PRIVATE KEY", keys.getKey("redis", "changeit".toCharArray()).getEncoded());
    int port = RedisServer.freePort();
    closing(
        RedisServer.start(
            "tls-port " + port,
            "tls-auth-clients no",
            "tls-cert-file \"" + certificate + "\"",
            "tls-key-file \"" + key + "\""));

    assertRejected("rediss://127.0.0.1:" + port, "certif");
    System.setProperty("javax.net.ssl.trustStore", keyStore.toString());
    System.setProperty("javax.net.ssl.trustStorePassword", "changeit");
    try {
      assertCounts(closing(patient().connect("rediss://127.0.0.1:" + port)));
    } finally {
      System.clearProperty("javax.net.ssl.trustStore");
      System.clearProperty("javax.net.ssl.trustStorePassword");
    }
  }

  private static Path pem(Path folder, String type, byte[] der) throws IOException {
    String base64 = Base64.getMimeEncoder().encodeToString(der);
    return Files.writeString(
        folder.resolve(type),
        "-----BEGIN %s-----\n%s\n-----END %1$s-----\n".formatted(type, base64));
  }

  @Test
  void sentinelLeadsToTheNewPrimaryAfterAFailover() {
    redis.call("CONFIG", "SET", "repl-diskless-sync-delay", "0");
    RedisServer replica = closing(RedisServer.start("replicaof 127.0.0.1 " + redis.port()));
    RedisServer.await(
        "the replica is in step",
        () -> replica.call("INFO", "replication").contains("link_status:up"));
    RedisServer sentinel =
        closing(RedisServer.start("sentinel monitor main 127.0.0.1 " + redis.port() + " 1"));
    RedisStore store =
        closing(patient().connect("redis-sentinel://127.0.0.1:" + sentinel.port() + "#main"));
    RateLimiter limiter = limiter(store, "5/h");
    assertThat(admitted(limiter, "k", 3)).isEqualTo(3);
    RedisServer.await("the count is replicated", () -> !replica.call("KEYS", "*:api:*").isEmpty());

    RedisServer.await(
        "the failover starts", () -> sentinel.call("SENTINEL", "FAILOVER", "main").equals("OK"));
    RedisServer.await(
        "the failover ends",
        () ->
            sentinel
                .call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", "main")
                .endsWith("" + replica.port()));
    redis.call("REPLICAOF", "127.0.0.1", "" + replica.port());
    RedisServer.await("the store follows", () -> !log.linesWith("Redis is back").isEmpty());
    assertThat(admitted(limiter, "k", 9)).isEqualTo(2);
    assertThat(stats(store, "5/h").fallbackDecisions()).isZero();
  }
}
