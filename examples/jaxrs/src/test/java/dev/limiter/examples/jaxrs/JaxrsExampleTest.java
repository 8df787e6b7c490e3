package dev.limiter.examples.jaxrs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.contract.RunningServer;
import org.glassfish.grizzly.http.server.HttpServer;
import org.junit.jupiter.api.Test;

class JaxrsExampleTest {
  @Test
  void eachMethodHasItsLimit() {
    HttpServer grizzly = JaxrsExample.start(0);
    try (RunningServer server =
        new RunningServer(grizzly.getListener("grizzly").getPort(), grizzly::shutdownNow)) {
      assertThat(server.get("/reports").statuses(6)).containsExactly(200, 200, 200, 200, 200, 429);
      assertThat(server.get("/reports/tenants/a").statuses(3)).containsExactly(200, 200, 429);
      assertThat(server.get("/reports/tenants/b").send().body()).isEqualTo("Reports of b\n");
      assertThat(server.call("POST", "/reports/export").header("X-Api-Key", "k").statuses(3))
          .containsExactly(200, 200, 429);
    }
  }
}
