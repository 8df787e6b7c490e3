package dev.limiter.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.limiter.testing.FakeClock;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs {@code send} and {@code sendAsync} against a server that answers from a script. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
@Timeout(60)
class SendTest {
  private static final String REFUSE = "429 Retry-After 0.01";
  private static final String HANG_UP = "hang up";

  @Parameter boolean async;

  private final Queue<String> script = new ConcurrentLinkedQueue<>();
  private final List<String> received = new CopyOnWriteArrayList<>();
  private HttpClient client = HttpClient.newHttpClient();
  private Pacer pacer = Pacer.builder().retries(2).maxWait(Duration.ofSeconds(30)).build();
  private HttpServer server;
  private HttpRequest post;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    URI uri = URI.create("http://localhost:" + server.getAddress().getPort() + "/orders");
    post = HttpRequest.newBuilder(uri).POST(BodyPublishers.ofString("order")).build();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      received.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      String line = requireNonNullElse(script.poll(), "200");
      if (!line.equals(HANG_UP)) {
        String[] words = line.split(" ", -1);
        if (words.length > 1) {
          exchange.getResponseHeaders().set(words[1], words[2]);
        }
        exchange.sendResponseHeaders(Integer.parseInt(words[0]), line.length());
        exchange.getResponseBody().write(line.getBytes(UTF_8));
      }
    }
  }

  private <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> handler) throws Exception {
    if (!async) {
      return pacer.send("shop", client, request, handler);
    }
    try {
      return pacer.sendAsync("shop", client, request, handler).get();
    } catch (ExecutionException e) {
      throw (Exception) e.getCause();
    }
  }

  private String bodyAfter(String... answers) throws Exception {
    script.addAll(List.of(answers));
    return send(post, BodyHandlers.ofString()).body();
  }

  @Test
  void retriesA429AndShowsTheHandlerOnlyTheLastResponse() throws Exception {
    script.addAll(List.of(REFUSE, REFUSE));
    List<Integer> handled = new CopyOnWriteArrayList<>();
    BodyHandler<String> handler =
        info -> {
          handled.add(info.statusCode());
          return BodyHandlers.ofString().apply(info);
        };
    assertThat(send(post, handler).body()).isEqualTo("200");
    assertThat(handled).containsExactly(200);
    assertThat(received).containsExactly("order", "order", "order");
  }

  @Test
  void returnsTheLast429WhenRetriesRunOut() throws Exception {
    assertThat(bodyAfter(REFUSE, REFUSE, REFUSE)).isEqualTo(REFUSE);
    assertThat(received).hasSize(3);
  }

  @Test
  void aPauseBeyondTheLongestWaitReturnsAtOnce() throws Exception {
    assertThat(bodyAfter("429 Retry-After 3600")).isEqualTo("429 Retry-After 3600");
    assertThat(catchThrowableOfType(WaitTooLongException.class, this::bodyAfter).retryAfter())
        .isBetween(Duration.ofSeconds(3500), Duration.ofSeconds(3601));
    assertThat(received).hasSize(1);
  }

  @Test
  void resendsNothingButA429() throws Exception {
    for (String answer : List.of("500", "503 Retry-After 0.01", "403 Retry-After 0.01")) {
      assertThat(bodyAfter(answer)).isEqualTo(answer);
    }
    assertThatThrownBy(() -> bodyAfter(HANG_UP)).isInstanceOf(IOException.class);
    assertThat(received).hasSize(4);
  }

  @Test
  void aFailedCallFreesItsPlace() throws Exception {
    FakeClock stopped = new FakeClock();
    pacer = Pacer.builder().clock(stopped, stopped).build();
    assertThatThrownBy(() -> bodyAfter(HANG_UP)).isInstanceOf(IOException.class);
    assertThat(bodyAfter()).isEqualTo("200");
  }

  @Test
  void doesNotResendAStreamedBody() throws Exception {
    script.add(REFUSE);
    InputStream once = new ByteArrayInputStream("order".getBytes(UTF_8));
    HttpRequest streamed =
        HttpRequest.newBuilder(post.uri()).POST(BodyPublishers.ofInputStream(() -> once)).build();
    assertThat(send(streamed, BodyHandlers.ofString()).statusCode()).isEqualTo(429);
    assertThat(received).containsExactly("order");
  }

  @Test
  void doesNotResendAPostThatWasAppliedAndRedirected() throws Exception {
    client = HttpClient.newBuilder().followRedirects(HttpClient.Redirect.NORMAL).build();
    assertThat(bodyAfter("303 Location /receipt", REFUSE)).isEqualTo(REFUSE);
    assertThat(received).containsExactly("order", "");
  }

  @Test
  void closesADiscardedStream() throws Exception {
    client = HttpClient.newBuilder().followRedirects(HttpClient.Redirect.NORMAL).build();
    script.add(REFUSE);
    List<Integer> closed = new CopyOnWriteArrayList<>();
    BodyHandler<AutoCloseable> handler =
        info -> HttpResponse.BodySubscribers.replacing(() -> closed.add(info.statusCode()));
    assertThat(send(post, handler).statusCode()).isEqualTo(200);
    assertThat(closed).containsExactly(429);
  }

  @Test
  void aCallAbandonedWhileItWaitsIsNeverSent() throws Exception {
    FakeClock clock = new FakeClock();
    pacer = Pacer.builder().clock(clock, clock).limit("1/s").build();
    bodyAfter();
    if (async) {
      pacer.sendAsync("shop", client, post, BodyHandlers.ofString()).cancel(true);
    } else {
      Thread caller =
          new Thread(
              () -> assertThatThrownBy(this::bodyAfter).isInstanceOf(InterruptedException.class));
      caller.start();
      while (clock.scheduledCount() == 0) {
        Thread.onSpinWait();
      }
      caller.interrupt();
      caller.join();
    }
    clock.advanceSeconds(1);
    assertThat(pacer.acquireAsync("shop")).isCompleted();
    assertThat(received).hasSize(1);
  }
}
