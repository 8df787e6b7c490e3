package dev.limiter.benchmarks;

import dev.limiter.http.HttpLimiter;
import dev.limiter.jetty.RateLimitHandler;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** The least of Jetty that the handler needs, on top of the stub servlet request. */
@SuppressWarnings("NullAway.Init")
final class StubJetty {
  abstract static class Connection implements ConnectionMetaData {
    StubExchange exchange;

    /** Unresolved, so that Jetty passes the text on, as the servlet stub does. */
    @Override
    public SocketAddress getRemoteSocketAddress() {
      return InetSocketAddress.createUnresolved(exchange.peer, 1);
    }
  }

  abstract static class StubRequest implements Request {
    Connection connection;

    @Override
    public String getMethod() {
      return "GET";
    }

    @Override
    public HttpFields getHeaders() {
      return HttpFields.EMPTY;
    }

    @Override
    public ConnectionMetaData getConnectionMetaData() {
      return connection;
    }

    @Override
    public @Nullable Object getAttribute(String name) {
      return connection.exchange.attribute(name);
    }

    @Override
    public @Nullable Object setAttribute(String name, Object value) {
      connection.exchange.attribute(name, value);
      return null;
    }
  }

  abstract static class Headers implements HttpFields.Mutable {
    StubExchange exchange;

    @Override
    public @Nullable HttpField getField(String name) {
      return null;
    }

    @Override
    public Mutable add(String name, String value) {
      exchange.sink.consume(value);
      return this;
    }
  }

  abstract static class StubResponse implements Response {
    Headers headers;

    @Override
    public HttpFields.Mutable getHeaders() {
      return headers;
    }
  }

  private final StubRequest request = Stubs.complete(StubRequest.class);
  private final StubResponse response = Stubs.complete(StubResponse.class);
  private final Handler handler;

  StubJetty(HttpLimiter limiter, StubExchange exchange) {
    request.connection = Stubs.complete(Connection.class);
    request.connection.exchange = exchange;
    response.headers = Stubs.complete(Headers.class);
    response.headers.exchange = exchange;
    handler =
        new RateLimitHandler(
            limiter,
            new Handler.Abstract() {
              @Override
              public boolean handle(Request passed, Response unused, Callback callback) {
                return true;
              }
            });
  }

  void run() throws Exception {
    request.connection.exchange.recycle();
    handler.handle(request, response, Callback.NOOP);
  }
}
