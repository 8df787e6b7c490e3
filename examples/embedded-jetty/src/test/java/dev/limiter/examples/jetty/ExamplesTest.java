package dev.limiter.examples.jetty;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.contract.RunningServer;
import dev.limiter.http.HttpLimiter;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.Test;

class ExamplesTest {
  private static RunningServer running(Server server) {
    return new RunningServer(server.getURI().getPort(), server::stop);
  }

  @Test
  void theHandlerRefusesTheSixthRequest() throws Exception {
    try (HttpLimiter limiter = HandlerExample.limiter();
        RunningServer server = running(HandlerExample.start(limiter, 0))) {
      assertThat(server.get("/").send().body()).isEqualTo("Hello\n");
      assertThat(server.get("/").statuses(5)).containsExactly(200, 200, 200, 200, 429);
    }
  }

  @Test
  void theFilterRefusesTheSixthRequestOfEachKey() throws Exception {
    try (HttpLimiter limiter = FilterExample.limiter();
        RunningServer server = running(FilterExample.start(limiter, 0))) {
      assertThat(server.get("/").header("X-Api-Key", "a").statuses(6))
          .containsExactly(200, 200, 200, 200, 200, 429);
      assertThat(server.get("/").header("X-Api-Key", "b").send().body()).isEqualTo("Hello\n");
    }
  }
}
