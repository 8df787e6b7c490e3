package dev.limiter.boot;

import static dev.limiter.contract.AdapterContract.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.contract.Call;
import dev.limiter.contract.Reply;
import dev.limiter.contract.RunningServer;
import dev.limiter.http.HttpLimiter;
import dev.limiter.http.HttpLimiterMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.Callable;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@Timeout(120)
class SpringBootTest {
  @EnableAutoConfiguration
  @RestController
  static class Application {
    @GetMapping("/hello")
    String hello() {
      return "Hello";
    }

    @RequestMapping("/login")
    String login(@RequestParam("user") String user) {
      return user;
    }

    @GetMapping("/later/{status}")
    Callable<ResponseEntity<String>> later(@PathVariable("status") int status) {
      return () -> ResponseEntity.status(status).body("later");
    }

    @GetMapping("/files/{name}")
    String file(@PathVariable("name") String name) {
      return "file";
    }

    @GetMapping("/broken")
    String broken() {
      throw new IllegalStateException("As scripted");
    }
  }

  static class Rules {
    @Bean
    @Primary
    HttpLimiter rules() {
      return HttpLimiter.builder()
          .set("rule.login.path", "/login")
          .set("rule.login.key", "form:user")
          .set("rule.login.limit", "3/hour")
          .set("rule.later.path", "/later/*")
          .set("rule.later.limit", "2/hour")
          .set("rule.later.count-statuses", "401")
          .set("rule.files.path", "/files/{name}")
          .set("rule.files.limit", "99/hour")
          .build();
    }
  }

  private ConfigurableApplicationContext context;

  private RunningServer start(Class<?>... more) {
    SpringApplication application =
        new SpringApplication(Application.class, LimiterConfiguration.class);
    application.addPrimarySources(List.of(more));
    context =
        application.run(
            "--server.address=127.0.0.1",
            "--server.port=0",
            "--spring.main.banner-mode=off",
            "--logging.level.root=off");
    int port = context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    return new RunningServer(port, context);
  }

  @Test
  void chargesEachRequestOnceAndClosesWithTheApplication() throws Exception {
    try (RunningServer server = start()) {
      assertThat(server.get("/hello").send().remaining("default")).isEqualTo(4);
      assertThat(server.get("/later/200").send().remaining("default")).isEqualTo(3);
      assertThat(server.get("/broken").send().remaining("default")).isEqualTo(2);
      assertThat(server.get("/missing").send().remaining("default")).isEqualTo(1);
      assertThat(server.get("/hello").status()).isEqualTo(200);

      Reply refused = server.get("/hello").send();
      assertThat(refused.status()).isEqualTo(429);
      assertThat(refused.header("Content-Type")).startsWith("application/problem+json");
      assertThat(refused.body()).contains("quota-exceeded");
    }
    assertThat(
            ManagementFactory.getPlatformMBeanServer()
                .queryNames(new ObjectName("dev.limiter:*"), null))
        .isEmpty();
  }

  @Test
  void rulesAgreeWithSpringMvc() throws Exception {
    try (RunningServer server = start(Rules.class)) {
      for (String method : List.of("POST", "PUT", "PATCH")) {
        Call login =
            server
                .call(method, "/login")
                .body("application/x-www-form-urlencoded", "user=Zo%C3%AB");
        assertThat(login.send().body()).as(method).isEqualTo("Zoë");
      }
      assertThat(server.post("/l%6fgin;x", "user=zo%C3%AB").status()).isEqualTo(429);

      HttpLimiterMXBean management = context.getBean(HttpLimiter.class).management();
      assertThat(server.get("/later/401").status()).isEqualTo(401);
      assertThat(server.get("/later/200").status()).isEqualTo(200);
      await(
          "a refund", () -> management.peek("later", "127.0.0.1").get(0).endsWith(" 1 remaining"));
      assertThat(server.get("/later/401").statuses(2)).containsExactly(401, 429);

      // Spring routes by the raw path, where these are names and not steps.
      long remaining = 99;
      for (String name : List.of("a", "..", "%2e%2e", ".", "a;x=1")) {
        Reply reply = server.get("/files/" + name).send();
        assertThat(reply.body()).as(name).isEqualTo("file");
        assertThat(reply.remaining("files")).as(name).isEqualTo(--remaining);
      }
    }
  }
}
