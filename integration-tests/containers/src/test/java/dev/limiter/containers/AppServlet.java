package dev.limiter.containers;

import static dev.limiter.containers.ScriptServlet.answer;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Does what the first segment of its path says. Those that dispatch do so to the rest of the path,
 * so {@code /forward/async/status/401} forwards, resumes and then answers 401.
 */
public final class AppServlet extends HttpServlet {
  private static final long serialVersionUID = 1;

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    if (request.getDispatcherType() == DispatcherType.INCLUDE) {
      response.getWriter().print("included");
      return;
    }
    String[] segments = (requireNonNullElse(request.getPathInfo(), "/") + "/").split("/", 3);
    String rest = "/" + segments[2].replaceFirst("/$", "");
    switch (segments[1]) {
      case "forward" -> request.getRequestDispatcher(rest).forward(request, response);
      case "include" -> request.getRequestDispatcher(rest).include(request, response);
      case "async" -> request.startAsync().dispatch(rest);
      // Jetty can lose a timeout that fires before the dispatch has unwound.
      case "timeout" -> request.startAsync().setTimeout(500);
      case "status" -> answer(response, Integer.parseInt(rest.substring(1)), "ok");
      case "send-error" -> response.sendError(Integer.parseInt(rest.substring(1)));
      case "redirect" -> response.sendRedirect("/elsewhere");
      case "throw" -> throw new IllegalStateException("As scripted");
      case "throw-to-page" -> throw new UnsupportedOperationException("As scripted");
      case "flush" -> {
        response.flushBuffer();
        response.getWriter().print("late");
      }
      case "reset" -> response.reset();
      case "parameters" -> answer(response, 200, parameters(request));
      case "utf-8" -> {
        request.setCharacterEncoding("UTF-8");
        answer(response, 200, parameters(request));
      }
      case "reader" -> answer(response, 200, String.valueOf(request.getReader().readLine()));
      case "body-first" -> answer(response, 200, body(request) + parameters(request));
      case "body-last" -> answer(response, 200, parameters(request) + body(request));
      case "stream-unread" -> {
        request.getInputStream();
        answer(response, 200, parameters(request) + body(request));
      }
      case "later" -> later(request.startAsync(), response);
      case "listen" -> new Echo(request.startAsync(), rest.equals("/slowly")).listen();
      default -> answer(response, 200, "ok");
    }
  }

  private static String body(ServletRequest request) throws IOException {
    return new String(request.getInputStream().readAllBytes(), UTF_8);
  }

  private static String parameters(ServletRequest request) {
    Map<String, List<String>> parameters = new TreeMap<>();
    for (String name : Collections.list(request.getParameterNames())) {
      parameters.put(name, List.of(request.getParameterValues(name)));
      assertThat(request.getParameterMap().get(name)).isEqualTo(request.getParameterValues(name));
      assertThat(request.getParameter(name)).isEqualTo(parameters.get(name).get(0));
    }
    return parameters.toString();
  }

  private static void later(AsyncContext async, HttpServletResponse response) {
    async.start(
        () -> {
          answer(response, 200, parameters(async.getRequest()));
          async.complete();
        });
  }

  /** Echoes a body that it reads without blocking: at once, or later on another thread. */
  private static final class Echo implements ReadListener {
    private final ByteArrayOutputStream received = new ByteArrayOutputStream();
    private final AsyncContext async;
    private final ServletInputStream in;
    private final boolean slowly;

    Echo(AsyncContext async, boolean slowly) throws IOException {
      this.async = async;
      this.in = async.getRequest().getInputStream();
      this.slowly = slowly;
    }

    void listen() {
      in.setReadListener(this);
    }

    @Override
    public void onDataAvailable() {
      Executor executor =
          slowly ? CompletableFuture.delayedExecutor(20, MILLISECONDS) : Runnable::run;
      executor.execute(this::drain);
    }

    private synchronized void drain() {
      byte[] buffer = new byte[7];
      try {
        for (int count; in.isReady() && (count = in.read(buffer)) >= 0; ) {
          received.write(buffer, 0, count);
        }
      } catch (IOException e) {
        onError(e);
      }
    }

    @Override
    public synchronized void onAllDataRead() {
      answer((HttpServletResponse) async.getResponse(), 200, received.toString(UTF_8));
      async.complete();
    }

    @Override
    public void onError(Throwable failure) {
      async.complete();
    }
  }
}
