package dev.limiter.containers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.contract.AdapterContract;
import dev.limiter.contract.Call;
import dev.limiter.contract.Reply;
import dev.limiter.contract.Script;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The contract, and what the filter and the handler both owe to Jetty's connections. */
@ExtendWith(ServerLog.class)
abstract class JettySuite extends AdapterContract {
  /** Jetty will not wait for the rest, so a client must not send another request after it. */
  @Test
  void aRefusalOfAnUnfinishedUploadSaysThatTheConnectionCloses() throws Exception {
    serve("limit = 1/min");
    assertThat(server.get("/a").status()).isEqualTo(200);
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      String half = "POST /a HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nhalf";
      socket.getOutputStream().write(half.getBytes(UTF_8));
      Reply refused = Reply.read(socket);
      assertThat(refused.status()).isEqualTo(429);
      assertThat(refused.header("Connection")).isEqualTo("close");
      assertThat(refused.body()).endsWith("}");
    }
  }

  @Test
  void asksForAFormThatAwaits100ContinueAndStillCountsTheFinalStatus() throws Exception {
    serve("limit = 1/min", "key = form:user", "count-statuses = 401");
    Call head =
        server
            .call("POST", "/a")
            .header(Script.STATUS, 401)
            .header("Expect", "100-continue")
            .header("Content-Type", "application/x-www-form-urlencoded")
            .header("Content-Length", 6);
    for (int status : List.of(401, 429)) {
      try (Socket socket = head.open()) {
        String go = "HTTP/1.1 100 Continue\r\n\r\n";
        assertThat(socket.getInputStream().readNBytes(go.length())).asString(UTF_8).isEqualTo(go);
        socket.getOutputStream().write("user=a".getBytes(UTF_8));
        assertThat(socket.getInputStream().readNBytes(12)).asString(UTF_8).endsWith(" " + status);
      }
    }
  }
}
