package dev.limiter.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.limiter.http.HttpLimiter;
import dev.limiter.internal.Text;
import dev.limiter.testing.Garbage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest extends HttpFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          limt=5/min                                     | Unknown setting "limt"; did you mean "limit"?
          limit=5/min & trusted-proxy=private            | did you mean "trusted-proxies"?
          rule.login.pth=/a                              | did you mean "rule.login.path"?
          rules.login.limit=5/min                        | did you mean "rule.login.limit"?
          limiter.limit=5/min                            | did you mean "limit"?
          rule.a.max-keys=5                              | Unknown setting "rule.a.max-keys"
          key=ip                                         | Setting "limit": it is required
          rule.a.path=/a                                 | Setting "rule.a.limit": it is required
          limit=                                         | Setting "limit": it has no value
          limit=5/fortnight                              | Setting "limit": Bad limit "5/fortnight"
          limit=unlimited                                | must limit someone
          limit=5/min & LIMIT=6/min                      | set twice
          limit=5/min & rule.default.limit=6/min         | set twice, also as "limit"
          limit=5/min & key=cookie:a                     | Setting "key": "cookie:a" is not ip
          limit=5/min & key=header:                      | Setting "key"
          limit=5/min & key=header:A,ip                  | join keys with +
          limit=5/min & key=path:id                      | needs a {id} segment
          limit=5/min & path=login                       | must start with "/"
          limit=5/min & path=/api*                       | cannot match "api*"
          limit=5/min & path=/a # comment                | must start with "/"
          limit=5/min & path=/users/:id                  | cannot match ":id"
          limit=5/min & path=/login$                     | cannot match "login$"
          limit=5/min & key=query:"k"                    | without punctuation
          limit=5/min & plan.pro.limit=9/min             | as in plan.pro = 100/min
          limit=5/min & path=,                           | names no path
          limit=5/min & method=PSOT                      | did you mean "POST"?
          limit=5/min & cost=6                           | above the limit
          limit=5/min & cost=0                           | Setting "cost"
          limit=5/min & rule.a.quota=defalt              | did you mean "default"?
          limit=5/min & rule.a.quota=default & rule.a.key=ip | so set it there
          limit=5/min & count-statuses=40                | not a status
          limit=5/min & plan.pro=9/min                   | Setting "plan-from"
          limit=5/min & wait=5                           | not a number and a unit
          limit=5/min & enabled=flase                    | not true or false
          limit=5/min & headers=none, ietf               | Setting "headers"
          limit=5/min & max-keys=0                       | Setting "max-keys"
          limit=5/min & trusted-proxies=proxy.example    | not an IP address
          limit=5/min & trusted-proxies=10.0.0.0/33      | more than 32 bits
          limit=5/min & ipv6-prefix=129                  | from 1 to 128
          limit=5/min & on-store-failure=open            | not one of local, allow, refuse
          limit=5/min & store=redis://:secret@localhost  | add the dependency dev.limiter:limiter-redis
          limit=5/min & store=:secret@localhost          | Setting "store"
          limit=${NO_SUCH_LIMIT}                         | named "NO_SUCH_LIMIT"
          limit=${                                       | must be followed by a name
          rule.a"b.limit=5/min                           | without spaces, quotes
          rules-file=no-such.properties                  | NoSuchFileException
          """)
  void aBadSettingStopsStartUpAndSaysWhy(String settings, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> start(settings.split(" & ", -1)))
        .withMessageContaining(message)
        .withMessageNotContaining("secret");
  }

  @Test
  void namesAndValuesAreReadAsPeopleTypeThem() {
    start(
        " Rule.Api.v1.LIMIT =\n 2 / Minute\n",
        "RULE.API.V1.Key= IP ",
        "rule.api.v1.dryRun=No",
        "MAX_KEYS=1,000",
        "exempt-addresses=");
    assertThat(send(get("/")).quota()).startsWith("\"api.v1\";r=1;");
  }

  @Test
  void variablesComeFromSystemPropertiesAndTheEnvironment() {
    System.setProperty("limiter.test.permits", "7");
    start("limit=${limiter.test.permits}/min", "name=${PATH}");
    assertThat(send(get("/")).quota()).startsWith("\"default\";r=6;");
  }

  @Test
  void aFunctionForNoRuleIsAnError() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> start(builder("rule.api.limit=5/min").keyFunction("apii", request -> "")))
        .withMessageContaining("did you mean \"api\"");
  }

  @Test
  void randomSettingsGiveALimiterOrTheirOwnError() {
    List<String> names =
        Text.items(
            "limit key path exclude method cost quota count-statuses plan-from plan.a wait dry-run anonymous headers"
                + " trusted-proxies forwarded-header ipv6-prefix max-keys store store-timeout rules-file");
    Garbage garbage =
        new Garbage(
            5, "rule.", "a", ".", "limit", "plan.", "5/min", "/", "*", "{a}", "${", "}", "ip", "+",
            ":", "header:", "4xx", "-", "1", ",", " ", "::", "s", "%");
    int started = 0;
    for (int i = 0; i < 20_000; i++) {
      String name = i % 8 == 0 ? garbage.next() : names.get(i % names.size());
      try (HttpLimiter built =
          builder("jmx=false")
              .set(name, garbage.next())
              .set(name.equals("limit") ? "key" : "limit", name.equals("limit") ? "ip" : "5/min")
              .build()) {
        Engine.of(built).check(get("/a"), Endpoint.NONE);
        started++;
      } catch (IllegalArgumentException e) {
        assertThat(e.getMessage()).matches("(?s)(Setting|Unknown setting|The rule name) \".*");
      }
    }
    assertThat(started).isGreaterThan(200);
  }
}
