package dev.limiter.containers;

import static dev.limiter.contract.AdapterContract.MAX_FORM_BYTES;
import static dev.limiter.contract.AdapterContract.await;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.limiter.contract.Call;
import dev.limiter.contract.Reply;
import dev.limiter.contract.RunningServer;
import dev.limiter.http.HttpLimiter;
import dev.limiter.http.HttpLimiterMXBean;
import dev.limiter.servlet.RateLimitFilter;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What only the filter has to get right, deployed from a web.xml at {@code /app}. */
@Timeout(120)
abstract class WebXmlSuite {
  private static final String FORM = "application/x-www-form-urlencoded";
  private static final MBeanServer MBEANS = ManagementFactory.getPlatformMBeanServer();

  @RegisterExtension final ServerLog log = new ServerLog();
  @TempDir Path directory;
  private final Container container;
  private RunningServer server;

  WebXmlSuite(Container container) {
    this.container = container;
  }

  private void deploy(WebApp app) throws Exception {
    server = container.deploy(Map.of("/app", app.writeTo(directory)));
  }

  private void deploy(String... settings) throws Exception {
    deploy(new WebApp().filter(EarlierFilter.class).limiter(settings));
  }

  private static Set<ObjectName> limiterBeans() throws Exception {
    return MBEANS.queryNames(new ObjectName("dev.limiter:*"), null);
  }

  private static HttpLimiterMXBean bean(String name) throws Exception {
    ObjectName objectName = new ObjectName("dev.limiter:type=HttpLimiter,name=" + name);
    return JMX.newMXBeanProxy(MBEANS, objectName, HttpLimiterMXBean.class);
  }

  @AfterEach
  void leavesNoMxBeanBehind() throws Exception {
    if (server != null) {
      server.close();
    }
    assertThat(limiterBeans()).isEmpty();
  }

  @Test
  void atMostHalfOfASmallThreadPoolWaits() throws Exception {
    deploy("limit = 1/min", "path = /slow", "wait = 1day");
    assertThat(server.get("/app/slow").status()).isEqualTo(200);
    ExecutorService clients = Executors.newCachedThreadPool();
    CountDownLatch refused = new CountDownLatch(30 - Container.MAX_THREADS / 2);
    for (int i = 0; i < 30; i++) {
      var unused =
          clients.submit(
              () -> {
                if (server.get("/app/slow").status() == 429) {
                  refused.countDown();
                }
                return null;
              });
    }
    assertThat(refused.await(60, SECONDS)).isTrue();
    assertThat(server.get("/app/other").status()).isEqualTo(200);
    HttpLimiterMXBean bean = bean(limiterBeans().iterator().next().getKeyProperty("name"));
    assertThat(bean.getStats().get("default").refused()).isEqualTo(30 - Container.MAX_THREADS / 2);
    clients.shutdown();
    while (!clients.awaitTermination(10, MILLISECONDS)) {
      bean.reset("default", "127.0.0.1");
    }
  }

  @Test
  void readsValuesThatSpanLines() throws Exception {
    deploy("limit = \n\t 2 /\r\n Hour,\n 100/day\n ", "\n path\n = \n /a,\n /b/*\n /c\n");
    assertThat(server.get("/app/a").status()).isEqualTo(200);
    assertThat(server.get("/app/b/1").status()).isEqualTo(200);
    assertThat(server.get("/app/c").status()).isEqualTo(429);
    assertThat(server.get("/app/d").status()).isEqualTo(200);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          limt = 5/min      | (?i)limt.*did you mean "limit"
          limit = 5/fortnit | limit.*fortnit
          'limit = '        | limit
                            | it has no limit
          headers = ietf    | it has no limit
          """)
  void aBadSettingStopsDeploymentAndSaysWhy(String setting, String why) {
    String[] settings = setting == null ? new String[0] : new String[] {setting};
    Throwable failure =
        catchThrowable(() -> deploy(new WebApp().limiter("limit = 9/min").limiter(settings)));
    assertThat(failure).isNotNull();
    assertThat(failure + log.text()).containsPattern("Filter \"filter2\" cannot start: .*" + why);
  }

  @Test
  void chargesOnceAndSendsEachHeaderOnceHoweverARequestGoes() throws Exception {
    deploy("limit = 99/hour", "headers = ietf, x-ratelimit");
    long remaining = 99;
    for (String pathAndStatus :
        List.of(
            "/forward/forward/ok 200",
            "/include/ok 200",
            "/async/ok 200",
            "/forward/async/async/include/ok 200",
            "/flush 200",
            "/redirect 302",
            "/send-error/403 403",
            "/send-error/404 404",
            "/async/send-error/404 404",
            "/throw 500",
            "/throw-to-page 500",
            "/async/throw 500",
            "/timeout 500")) {
      Reply reply = server.get("/app" + pathAndStatus.replaceFirst(" .*", "")).send();
      assertThat(pathAndStatus).endsWith(" " + reply.status());
      assertThat(reply.header("X-RateLimit-Remaining"))
          .as(pathAndStatus)
          .isEqualTo("" + --remaining);
      assertThat(reply.remaining("default")).as(pathAndStatus).isEqualTo(remaining);
      assertThat(reply.headers("RateLimit-Policy")).as(pathAndStatus).hasSize(1);
    }
    assertThat(server.get("/app/reset").send().header("RateLimit")).isNull();
    assertThat(server.get("/app/ok").send().remaining("default")).isEqualTo(remaining - 2);
  }

  @Test
  void aDispatchSpendsTheQuotaOfItsTarget() throws Exception {
    deploy("limit = 99/hour", "rule.target.limit = 2/hour", "rule.target.path = /target");
    assertThat(server.get("/app/forward/target").statuses(1)).containsExactly(200);
    assertThat(server.get("/app/async/target").statuses(2)).containsExactly(200, 429);
    Reply refused = server.get("/app/forward/target").send();
    assertThat(refused.status()).isEqualTo(429);
    assertThat(refused.body()).contains("[\"target\"]");
    assertThat(refused.remaining("default")).isEqualTo(95);
  }

  @Test
  void refundsByTheFinalStatusHoweverARequestGoes() throws Exception {
    deploy("limit = 99/hour", "count-statuses = 401, 500", "key = query:k");
    HttpLimiterMXBean bean = bean("/app/filter2");
    List<String> counted =
        List.of(
            "/forward/status/401",
            "/async/status/401",
            "/async/async/status/401",
            "/forward/async/send-error/401",
            "/async/throw",
            "/throw-to-page",
            "/timeout");
    List<String> free =
        List.of("/async/ok", "/async/async/status/403", "/later", "/send-error/404", "/flush");
    for (String path : Stream.concat(counted.stream(), free.stream()).toList()) {
      server.get("/app" + path + "?k=" + path).send();
    }
    for (String path : free) {
      await(path, () -> bean.peek("default", path).get(0).endsWith(" 99 remaining"));
    }
    assertThat(counted)
        .allSatisfy(
            path ->
                assertThat(bean.peek("default", path).get(0)).as(path).endsWith(" 98 remaining"));
  }

  @Test
  void aRefusalKeepsEarlierHeadersAndDropsEarlierOutput() throws Exception {
    deploy("limit = 1/hour");
    assertThat(server.get("/app/ok").status()).isEqualTo(200);
    for (String earlier : List.of("nothing", "writer")) {
      Reply refused = server.get("/app/ok").header("X-Earlier", earlier).send();
      assertThat(refused.status()).isEqualTo(429);
      assertThat(refused.header("Access-Control-Allow-Origin")).isEqualTo("*");
      assertThat(refused.header("Content-Type")).startsWith("application/problem+json");
      assertThat(refused.body()).startsWith("{").endsWith("}");
    }
  }

  @Test
  void oneRuleInTwoFiltersIsChargedOnceAndTheirHeadersMerge() throws Exception {
    deploy(
        new WebApp()
            .limiter("rule.a.limit = 9/hour")
            .limiter("rule.a.limit = 9/hour", "rule.b.limit = 2/hour"));
    assertThat(server.get("/app/ok").statuses(3)).containsExactly(200, 200, 429);
    Reply refused = server.get("/app/ok").send();
    assertThat(refused.header("RateLimit-Policy")).isEqualTo("\"a\";q=9;w=3600, \"b\";q=2;w=3600");
    assertThat(refused.remaining("a")).isEqualTo(7);
  }

  /** The container, with no form read by the limiter, is the oracle. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void theApplicationCannotTellThatItsFormWasRead(int filters) throws Exception {
    WebApp app = new WebApp();
    for (int i = 1; i <= filters; i++) {
      app.filter(EarlierFilter.class).limiter("limit = " + i + "000/hour", "key = form:user");
    }
    server =
        container.deploy(
            Map.of(
                "/app",
                app.writeTo(directory.resolve("app")),
                "/plain",
                new WebApp().filter(EarlierFilter.class).writeTo(directory.resolve("plain"))));
    SoftAssertions softly = new SoftAssertions();
    for (String use :
        List.of(
            "parameters",
            "utf-8",
            "reader",
            "body-first",
            "body-last",
            "stream-unread",
            "later",
            "listen",
            "forward/parameters",
            "async/parameters",
            "async/reader",
            "forward/later")) {
      for (String method : List.of("POST", "PUT", "GET")) {
        for (String form : List.of("user=alice&a=caf%C3%A9&a=2+3&empty=", "")) {
          for (String earlier : List.of("nothing", "parameter")) {
            Function<String, String> answer =
                context -> {
                  Reply reply =
                      server
                          .call(method, context + "/" + use + "?a=0")
                          .header("X-Earlier", earlier)
                          .body(FORM, form)
                          .send();
                  return reply.status() + " " + reply.body();
                };
            softly
                .assertThat(answer.apply("/app"))
                .as("%s %s of \"%s\" after %s", method, use, form, earlier)
                .isEqualTo(answer.apply("/plain"))
                .startsWith("200");
          }
        }
      }
    }
    softly.assertAll();
  }

  @Test
  void aReadListenerGetsTheWholeFormAtItsOwnPace() throws Exception {
    deploy("limit = 9/hour", "key = form:user", "dry-run = true");
    String large = "user=alice&pad=" + "x".repeat(2 * MAX_FORM_BYTES);
    String justTooLarge = large.substring(0, MAX_FORM_BYTES + 1);
    assertThat(server.post("/app/listen", large).send().body()).isEqualTo(large);
    assertThat(server.post("/app/listen", justTooLarge).send().body()).isEqualTo(justTooLarge);
    assertThat(server.post("/app/listen/slowly", "user=alice").send().body())
        .isEqualTo("user=alice");
  }

  @Test
  void aDryRunLeavesALargeFormWhole() throws Exception {
    deploy("limit = 9/hour", "key = form:user", "dry-run = true");
    String pad = "x".repeat(2 * MAX_FORM_BYTES);
    assertThat(server.post("/app/parameters", "pad=" + pad + "&user=alice").send().body())
        .isEqualTo("{pad=[" + pad + "], user=[alice]}");
  }

  @Test
  void findsTheKeyInAFormThatAnEarlierFilterParsed() throws Exception {
    deploy("limit = 1/hour", "key = form:user", "anonymous = 9/hour");
    BiFunction<String, String, Call> parsed =
        (type, form) ->
            server.call("POST", "/app/ok").header("X-Earlier", "parameter").body(type, form);
    assertThat(server.post("/app/ok", "user=al").status()).isEqualTo(200);
    assertThat(parsed.apply(FORM, "x=1&user=Al").status()).isEqualTo(429);
    assertThat(
            parsed
                .apply(FORM + ";charset=UTF-16BE", "%00%75%00%73%00%65%00%72=%00%61%00%6c")
                .status())
        .isIn(400, 429);
    assertThat(parsed.apply(FORM, "user=bob").statuses(2)).containsExactly(200, 429);
  }

  @Test
  void findsTheKeyAfterAnEarlierFilterTookTheReader() throws Exception {
    deploy("limit = 9/hour", "key = form:user", "anonymous = 2/hour");
    Reply reply = server.post("/app/reader", "user=alice").header("X-Earlier", "reader").send();
    assertThat(reply.body()).isEqualTo("user=alice");
    assertThat(reply.remaining("default")).isEqualTo(8);
    for (String form : List.of("", "user=bob&pad=" + "x".repeat(MAX_FORM_BYTES - 13))) {
      assertThat(server.post("/app/reader", form).header("X-Earlier", "reader").send().body())
          .isEqualTo(form.isEmpty() ? "null" : form);
    }
  }

  @Test
  void anErrorPageStillSeesTheForm() throws Exception {
    deploy("limit = 99/hour", "key = form:user");
    assertThat(server.call("POST", "/app/send-error/422").body(FORM, "user=bob").send().body())
        .isEqualTo("{user=[bob]}");
  }

  @Test
  void noFormCausesAServerError() throws Exception {
    deploy("limit = 99/hour", "key = form:user", "dry-run = true");
    for (String charset : List.of("", ";charset=none", ";charset=%%", ";charset=ISO-2022-CN")) {
      for (String form : List.of("user=%", "user=%zz&=&&", "user=\u00ff\u0000")) {
        assertThat(server.call("POST", "/app/parameters").body(FORM + charset, form).status())
            .as(charset + " " + form)
            .isIn(200, 400);
      }
    }
  }

  @Test
  void everySpellingThatReachesAServletSpendsItsQuota() throws Exception {
    deploy("limit = 999/hour", "path = /api/login");
    int reached = 0;
    for (String context :
        List.of(
            "/app",
            "/%61pp",
            "/app;x",
            "//app",
            "/./app",
            "/x/../app",
            "/apple/../app",
            "/app/../app")) {
      for (String path :
          List.of(
              "/api/login",
              "/%61pi/%6Cogin",
              "/api;x/login;y",
              "//api//login",
              "/api/./login",
              "/x/../api/login",
              "/x/%2e%2E/api/login",
              "/x/..;y/api/login",
              "/api%2flogin",
              "/api%5clogin",
              "/api\\login",
              "/api/%u006cogin",
              "/api/login/.",
              "/api/%256cogin",
              "/api/login%00",
              "/api/login#x",
              "/x%2f..%2fapi/login",
              "/api/login;jsessionid=1")) {
        Reply reply = server.get(context + path).send();
        assertThat(reply.status()).as(context + path).isLessThan(500);
        if (reply.body().equals("login")) {
          reached++;
          assertThat(reply.remaining("default"))
              .as(context + path)
              .isLessThanOrEqualTo(999 - reached);
        }
      }
    }
    assertThat(reached).isGreaterThan(30);
    assertThat(server.get("/app/api/login2").send().header("RateLimit")).isNull();
    assertThat(server.get("/app/app/api/login").send().header("RateLimit")).isNull();
  }

  @Test
  void seesTheContainersUserAndAnEarlierFiltersAttribute() throws Exception {
    deploy(
        "limit = 2/hour",
        "key = principal",
        "plan-from = role",
        "plan.pro = 9/hour",
        "rule.account.key = attribute:account",
        "rule.account.limit = 5/hour",
        "rule.account.anonymous = 1/hour");
    Call alice = server.get("/app/private").header("Authorization", Container.ALICE);
    Reply reply = alice.header("X-Account", "acme").send();
    assertThat(reply.remaining("default")).isEqualTo(8);
    assertThat(reply.remaining("account")).isEqualTo(4);
    assertThat(server.get("/app/ok").send().remaining("default")).isEqualTo(1);
  }

  @Test
  void reloadsARulesFileAndKeepsUsage() throws Exception {
    Path rules = Files.writeString(directory.resolve("rules.properties"), "limit = 1/hour");
    deploy("rules-file = " + rules);
    assertThat(server.get("/app/ok").statuses(2)).containsExactly(200, 429);
    Files.writeString(rules, "limit = 3/hour \r\n");
    HttpLimiterMXBean bean = bean("/app/filter2");
    await("a reload", () -> bean.getRules().get("default").contains("3/hour"));
    assertThat(server.get("/app/ok").statuses(3)).containsExactly(200, 200, 429);
  }

  @Test
  void twoApplicationsHaveTheirOwnMxBeans() throws Exception {
    Path app = new WebApp().limiter("limit = 1/hour").writeTo(directory);
    WebApp.bundle(app, RateLimitFilter.class, HttpLimiter.class, Caffeine.class);
    server = container.deploy(Map.of("/one", app, "/two", app));
    assertThat(server.get("/one/ok").statuses(3)).containsExactly(200, 429, 429);
    assertThat(server.get("/two/ok").statuses(2)).containsExactly(200, 429);
    assertThat(limiterBeans()).hasSize(2);

    bean("/one/filter1").reset("default", "127.0.0.1");
    assertThat(server.get("/one/ok").status()).isEqualTo(200);
    assertThat(server.get("/two/ok").status()).isEqualTo(429);
  }

  @Test
  void twentyRedeploysLeaveNothingBehind() throws Exception {
    Path rules = Files.writeString(directory.resolve("rules.properties"), "limit = 1/hour");
    Path app = new WebApp().limiter("rules-file = " + rules).writeTo(directory.resolve("app"));
    WebApp.bundle(app, RateLimitFilter.class, HttpLimiter.class, Caffeine.class);
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    server = container.deploy(Map.of("/app", app));
    List<WeakReference<ClassLoader>> undeployed = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      assertThat(server.get("/app/ok").statuses(2)).containsExactly(200, 429);
      assertThat(limiterBeans()).hasSize(1);
      assertThat(Thread.getAllStackTraces().keySet())
          .filteredOn(thread -> !before.contains(thread) && thread.getName().startsWith("limiter"))
          .hasSize(1);
      undeployed.add(
          new WeakReference<>(MBEANS.getClassLoaderFor(limiterBeans().iterator().next())));
      container.redeploy();
    }
    server.close();
    server = null;
    assertThat(log.text()).doesNotContain("appears to have started a thread");
    await(
        "every thread to end",
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .allMatch(
                    t -> before.contains(t) || t.getName().startsWith("ForkJoinPool.common")));
    await(
        "every class loader to be collected",
        () -> {
          System.gc();
          return undeployed.stream().allMatch(loader -> loader.get() == null);
        });
  }
}
