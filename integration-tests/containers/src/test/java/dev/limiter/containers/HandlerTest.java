package dev.limiter.containers;

import static dev.limiter.contract.Script.ACTION;
import static dev.limiter.contract.Script.STATUS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.contract.Call;
import dev.limiter.contract.Reply;
import dev.limiter.contract.RunningServer;
import dev.limiter.contract.Script.Action;
import dev.limiter.http.HttpLimiter;
import dev.limiter.jetty.RateLimitHandler;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.security.Constraint;
import org.eclipse.jetty.security.SecurityHandler;
import org.eclipse.jetty.security.authentication.BasicAuthenticator;
import org.eclipse.jetty.server.FormFields;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ContextHandler;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.Callback;
import org.junit.jupiter.api.Test;

/** The contract, and what only {@link RateLimitHandler} has to get right. */
class HandlerTest extends JettySuite {
  private static final String FORM = "application/x-www-form-urlencoded";

  private final JettyContainer jetty = new JettyContainer();
  private Handler application = new ScriptHandler();
  private UnaryOperator<Handler> outside = UnaryOperator.identity();
  private RateLimitHandler handler;

  @Override
  protected RunningServer start(HttpLimiter limiter) throws Exception {
    handler = new RateLimitHandler(limiter, application);
    return jetty.serve(outside.apply(handler));
  }

  private static Handler handler(Request.Handler body) {
    return new Handler.Abstract() {
      @Override
      public boolean handle(Request request, Response response, Callback callback)
          throws Exception {
        return body.handle(request, response, callback);
      }
    };
  }

  private static Handler after(Consumer<Request> action, Handler next) {
    return new Handler.Sequence(
        handler(
            (request, response, callback) -> {
              action.accept(request);
              return false;
            }),
        next);
  }

  @Test
  void keepsHeadersWhenTheApplicationThrows() throws Exception {
    serve("limit = 5/min", "key = form:user");
    assertThat(server.get("/").header(ACTION, Action.THROW).send().remaining("default"))
        .isEqualTo(4);
    Reply afterForm = server.post("/", "user=a").header(ACTION, Action.THROW).send();
    assertThat(afterForm.status()).isEqualTo(500);
    assertThat(afterForm.remaining("default")).isEqualTo(4);
  }

  @Test
  void keepsHeadersAndRefundsWhenTheApplicationFailsLater() throws Exception {
    application =
        handler(
            (request, response, callback) -> {
              request.getContext().execute(() -> callback.failed(new IOException("As scripted")));
              return true;
            });
    serve("limit = 1/min", "count-statuses = 2xx");
    assertThat(server.get("/").statuses(3)).containsOnly(500);
    assertThat(server.get("/").send().header("RateLimit-Policy")).isNotNull();
  }

  @Test
  void takesBackItsHeadersWhenTheApplicationDeclines() throws Exception {
    application = handler((request, response, callback) -> false);
    outside = limited -> new Handler.Sequence(limited, new ScriptHandler());
    serve("limit = 5/min", "headers = ietf, x-ratelimit");
    Reply reply = server.get("/").send();
    assertThat(reply.body()).isEqualTo("ok");
    assertThat(reply.headerLines()).noneMatch(line -> line.contains("RateLimit"));
  }

  @Test
  void putsBackAnOuterLimitersHeadersWhenTheApplicationDeclines() throws Exception {
    try (HttpLimiter inner = HttpLimiter.builder().set("rule.inner.limit", "9/min").build()) {
      application = new Handler.Sequence(new RateLimitHandler(inner), new ScriptHandler());
      serve("limit = 5/min");
      assertThat(server.get("/").send().header("RateLimit-Policy"))
          .isEqualTo("\"default\";q=5;w=60");
    }
  }

  @Test
  void passesOnARequestThatIsDeclinedLate() throws Exception {
    application = handler((request, response, callback) -> false);
    outside = limited -> new Handler.Sequence(limited, new ScriptHandler());
    serve("limit = 1/min", "key = form:user");
    assertThat(server.post("/", "user=a").statuses(2)).containsExactly(200, 429);
  }

  @Test
  void answers404WhenTheApplicationDeclinesAFormThatWasRead() throws Exception {
    application = null;
    serve("limit = 1/min", "key = form:user");
    assertThat(server.post("/", "user=a").statuses(2)).containsExactly(404, 429);
  }

  @Test
  void matchesPathsWithinItsContext() throws Exception {
    outside = limited -> new ContextHandler(limited, "/shop");
    serve("limit = 1/min", "path = /a/login, /café");
    assertThat(server.get("/shop/a/login").status()).isEqualTo(200);
    for (String path :
        List.of("/sh%6fp/a/login", "/shop;x/a/login", "/x/../shop/a/login", "/shop/caf%C3%A9")) {
      assertThat(server.get(path).status()).as(path).isEqualTo(429);
    }
    assertThat(server.get("/shop/shop/a/login").status()).isEqualTo(200);
  }

  @Test
  void servesRequestsWithoutAPath() throws Exception {
    serve("limit = 1/min", "exclude = /health");
    assertThat(server.call("OPTIONS", "*").status()).isEqualTo(200);
    try (Socket tunnel = server.call("CONNECT", "localhost").open()) {
      assertThat(new String(tunnel.getInputStream().readNBytes(12), UTF_8))
          .isEqualTo("HTTP/1.1 429");
    }
  }

  @Test
  void resumesOnAServerThreadInsideItsContext() throws Exception {
    application =
        handler(
            (request, response, callback) -> {
              String where =
                  Thread.currentThread().getName()
                      + ContextHandler.getCurrentContext().getContextPath();
              Content.Sink.write(response, true, where, callback);
              return true;
            });
    outside = limited -> new ContextHandler(limited, "/shop");
    serve("limit = 1/100ms", "wait = 1min", "max-waiters = 1");
    assertThat(server.get("/shop/").status()).isEqualTo(200);
    CompletableFuture<Reply> waiting = fillWaitingRoom(server.get("/shop/"), 1).get(0);
    advance(Duration.ofMillis(100));
    assertThat(waiting.join().body()).startsWith("qtp").endsWith("/shop");
  }

  @Test
  void waitersHoldNoThreads() throws Exception {
    int waiters = 3 * JettyContainer.MAX_THREADS;
    serve("limit = 1/min", "key = query:k", "wait = 1day", "max-waiters = " + waiters);
    assertThat(server.get("/?k=busy").status()).isEqualTo(200);
    fillWaitingRoom(server.get("/?k=busy"), waiters);
    assertThat(server.get("/?k=other").status()).isEqualTo(200);
  }

  @Test
  void slowFormsHoldNoThreads() throws Exception {
    serve("limit = 99/min", "key = form:user");
    Call half =
        server
            .call("POST", "/")
            .header(ACTION, Action.ECHO_BODY)
            .header("Content-Type", FORM)
            .header("Content-Length", 10)
            .raw("user=");
    List<Socket> slow = new ArrayList<>();
    for (int i = 0; i < 3 * JettyContainer.MAX_THREADS; i++) {
      slow.add(half.open());
    }
    assertThat(server.post("/", "user=bob").status()).isEqualTo(200);
    for (Socket socket : slow) {
      try (socket) {
        socket.getOutputStream().write("alice".getBytes(UTF_8));
        assertThat(Reply.read(socket).body()).isEqualTo("user=alice");
      }
    }
    assertThat(server.post("/", "user=alice").send().remaining("default"))
        .isEqualTo(98 - slow.size());
  }

  @Test
  void refusesAFormThatIsCutShort() throws Exception {
    serve("limit = 5/min", "key = form:user");
    Call cut = server.call("POST", "/").header("Content-Type", FORM).header("Content-Length", 99);
    try (Socket socket = cut.raw("user=a").open()) {
      socket.shutdownOutput();
      assertThat(Reply.read(socket).status()).isEqualTo(400);
    }
    assertThat(limiter.stats().get("default").admitted()).isZero();
  }

  @Test
  void findsTheKeyInAFormThatAnEarlierHandlerParsed() throws Exception {
    outside = limited -> after(FormFields::getFields, limited);
    serve("limit = 1/min", "key = form:user", "anonymous = 9/min");
    assertThat(
            server.post("/", "user=%C3%A9&note=hi").header(ACTION, Action.ECHO_NOTE).send().body())
        .isEqualTo("hi");
    assertThat(server.post("/", "user=%C3%89").status()).isEqualTo(429);
    assertThat(server.post("/", "user=bob").status()).isEqualTo(200);
  }

  @Test
  void aWaiterThatTimesOutCostsNothing() throws Exception {
    outside =
        limited ->
            after(
                request -> {
                  if (request.getHeaders().contains("X-Impatient")) {
                    request
                        .getConnectionMetaData()
                        .getConnection()
                        .getEndPoint()
                        .setIdleTimeout(50);
                  }
                },
                limited);
    serve("limit = 1/min", "wait = 1hour");
    assertThat(server.get("/").status()).isEqualTo(200);
    try (Socket socket = server.get("/").header("X-Impatient", "yes").open()) {
      assertThat(Reply.read(socket).status()).isEqualTo(503);
    }
    advance(Duration.ofMinutes(1));
    assertThat(server.get("/").status()).isEqualTo(200);
    assertThat(limiter.stats().get("default").admitted()).isEqualTo(2);
  }

  @Test
  void sendsWaitersAwayOnAGracefulStop() throws Exception {
    outside = GracefulHandler::new;
    jetty.server.setStopTimeout(60_000);
    serve("limit = 1/min", "wait = 1hour", "max-waiters = 2");
    assertThat(server.get("/").status()).isEqualTo(200);
    List<CompletableFuture<Reply>> waiting = fillWaitingRoom(server.get("/"), 2);
    server.close();
    assertThat(waiting).allMatch(reply -> reply.join().status() == 503);
  }

  @Test
  void sendsWaitersAwayWhenStoppedAndWorksAfterARestart() throws Exception {
    serve("limit = 1/min", "wait = 1hour", "max-waiters = 1");
    assertThat(server.get("/").status()).isEqualTo(200);
    for (int run = 0; run < 2; run++) {
      CompletableFuture<Reply> waiting = fillWaitingRoom(server.get("/"), 1).get(0);
      handler.stop();
      assertThat(waiting.join().status()).isEqualTo(503);
      handler.start();
    }
  }

  @Test
  void seesTheUserAndRolesOfASecurityHandler() throws Exception {
    outside =
        limited -> {
          SecurityHandler.PathMapped security = new SecurityHandler.PathMapped(limited);
          security.put("/private", Constraint.ANY_USER);
          security.setAuthenticator(new BasicAuthenticator());
          security.setLoginService(JettyContainer.users());
          return security;
        };
    serve("limit = 2/min", "key = principal", "plan-from = role", "plan.pro = 9/min");
    Call alice = server.get("/private").header("Authorization", Container.ALICE);
    assertThat(alice.send().remaining("default")).isEqualTo(8);
    assertThat(server.get("/public").send().remaining("default")).isEqualTo(1);
  }

  @Test
  void chargesOnceWithAFilterOnTheSameLimiter() throws Exception {
    outside =
        limited -> {
          handler.setHandler(JettyContainer.context("/", ScriptServlet.behindFilter(limiter)));
          return limited;
        };
    serve("limit = 2/min", "key = form:user", "count-statuses = 401");
    Reply refunded = server.post("/a", "user=a&note=hi").header(ACTION, Action.ECHO_NOTE).send();
    assertThat(refunded.body()).isEqualTo("hi");
    assertThat(refunded.remaining("default")).isEqualTo(1);
    assertThat(server.post("/a", "user=a").header(STATUS, 401).statuses(3))
        .containsExactly(401, 401, 429);
  }
}
