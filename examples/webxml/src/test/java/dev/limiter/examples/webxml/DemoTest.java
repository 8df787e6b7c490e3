package dev.limiter.examples.webxml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.contract.RunningServer;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.Test;

class DemoTest {
  @Test
  void refusesTheSixthRequest() throws Exception {
    Server jetty = Demo.start("src/main/webapp", 0);
    try (RunningServer server = new RunningServer(jetty.getURI().getPort(), jetty::stop)) {
      assertThat(server.get("/").send().body()).isEqualTo("Hello\n");
      assertThat(server.get("/").statuses(5)).containsExactly(200, 200, 200, 200, 429);
    }
  }
}
