package dev.limiter.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.limiter.Limit;
import dev.limiter.http.HttpLimiter;
import dev.limiter.http.HttpLimiterMXBean;
import dev.limiter.http.RefusalEvent;
import dev.limiter.http.RefusedKey;
import dev.limiter.http.RuleStats;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

class OperationsTest extends HttpFixture {
  /** The start of {@code printf %s secret | sha256sum}. */
  private static final String FINGERPRINT = "2bb80d537b1da3e3";

  private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();

  @Test
  void anOperatorFindsARefusedKeyThroughJmxAndLetsItBackIn() throws Exception {
    start("name=shop", "rule.api.limit=2/min", "rule.api.key=header:X-Api-Key");
    admitted(7, () -> withKey("secret"));
    admitted(3, () -> get("/").from("2001:db8::7"));
    HttpLimiterMXBean bean =
        JMX.newMXBeanProxy(
            server,
            new ObjectName("dev.limiter:type=HttpLimiter,name=shop"),
            HttpLimiterMXBean.class);

    assertThat(bean.getRules()).isEqualTo(Map.of("api", "key = header:X-Api-Key; limit = 2/min"));
    assertThat(bean.getStats()).isEqualTo(Map.of("api", new RuleStats(4, 6, 0, 0, 2, 0, 0, 0, 0)));
    assertThat(bean.getMostRefused().get("api"))
        .containsExactly(new RefusedKey(FINGERPRINT, 5), new RefusedKey("2001:db8::/64", 1));
    assertThat(bean.fingerprint("api", "secret")).isEqualTo(FINGERPRINT);
    assertThat(bean.peek("api", "secret"))
        .containsExactly("limit: 2/min, 0 remaining, retry in 60 s");

    assertThat(bean.reset("api", "0123456789abcdef")).isFalse();
    assertThat(bean.reset("API", FINGERPRINT)).isTrue();
    bean.reset("api", "2001:db8::/64");
    assertThat(statuses(withKey("secret"), get("/").from("2001:db8::7"))).containsOnly(200);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bean.reset("apj", "k"))
        .withMessageContaining("\"api\"");
  }

  @Test
  void theRulesShowTheirFunctions() {
    start(
        builder("rule.Api.limit=1/min")
            .keyFunction("Api", request -> "a")
            .planFunction("Api", key -> null));
    assertThat(limiter.management().getRules())
        .isEqualTo(Map.of("api", "limit = 1/min; key function; plan function"));
  }

  @Test
  void aNameThatIsLikeNoOtherGetsNoGuess() {
    start("rule.api.limit=1/min");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> limiter.management().peek("orders", "k"))
        .withMessage("There is no rule named \"orders\"");
  }

  @Test
  void keysAreTypedAsClientsSendThem() {
    start("limit=1/min", "key=form:user + ip");
    send(post("/").form("user=alice").from("::ffff:192.0.2.1"));
    limiter.management().reset("default", " Alice + 192.0.2.1");
    assertThat(send(post("/").form("user=alice")).status()).isEqualTo(200);
  }

  @Test
  void limitersDoNotCollideAndLeaveJmxOnClose() throws Exception {
    ObjectName ours = new ObjectName("dev.limiter:type=HttpLimiter,name=twin*");
    HttpLimiter first = start("name=twin", "limit=1/s");
    start("name=twin", "limit=1/s");
    start("name=twin", "limit=1/s", "jmx=false");
    assertThat(server.queryNames(ours, null)).hasSize(2);
    first.close();
    first.close();
    assertThat(server.queryNames(ours, null))
        .extracting(name -> name.getKeyProperty("name"))
        .containsExactly("twin-2");
  }

  @Test
  void refusalsAreLoggedOnceInTenSecondsWithoutTheKey() {
    start("limit=1/min", "key=header:X-Api-Key");
    for (int i = 0; i < 25; i++) {
      admitted(10, () -> withKey("secret"));
      clock.advanceSeconds(1);
    }
    assertThat(log.lines()).hasSize(3).noneMatch(line -> line.contains("secret"));
    assertThat(log.lines().get(2))
        .isEqualTo(
            "INFO Rule \"default\" refused \""
                + FINGERPRINT
                + "\", over 1/min; 100 since the last such line");
  }

  @Test
  void aListenerThatFailsFailsNoRequest() {
    List<RefusalEvent> events = new ArrayList<>();
    start(
        builder("limit=1/min")
            .listener(
                event -> {
                  throw new IllegalStateException("broken");
                })
            .listener(events::add));
    assertThat(statuses(get("/"), get("/"))).containsExactly(200, 429);
    assertThat(events)
        .containsExactly(
            new RefusalEvent(
                "default", "192.0.2.1", Limit.parse("1/min"), Duration.ofMinutes(1), false));
  }

  @Test
  void theMostRefusedKeysStandOutFromAFloodAndThenAge() {
    start("limit=1/h", "key=header:X-Api-Key");
    for (int i = 0; i < 20_000; i++) {
      String key = i % 10 == 0 ? "secret" : "k" + i;
      admitted(2, () -> withKey(key));
    }
    List<RefusedKey> top = limiter.management().getMostRefused().get("default");
    assertThat(top).hasSizeLessThanOrEqualTo(20);
    assertThat(top.get(0).key()).isEqualTo(FINGERPRINT);
    assertThat(top.get(0).refusals()).isBetween(3600L, 3999L);
    clock.advanceSeconds(600);
    assertThat(limiter.management().getMostRefused().get("default")).isEmpty();
  }
}
