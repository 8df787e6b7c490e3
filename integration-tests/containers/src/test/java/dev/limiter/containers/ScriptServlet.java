package dev.limiter.containers;

import dev.limiter.contract.Script;
import dev.limiter.http.HttpLimiter;
import dev.limiter.servlet.RateLimitFilter;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.Collectors;

/** The contract's application, as a servlet. */
public final class ScriptServlet extends HttpServlet {
  private static final long serialVersionUID = 1;

  /** Returns an application of this servlet behind the filter. */
  static ServletContainerInitializer behindFilter(HttpLimiter limiter) {
    return (classes, context) -> {
      FilterRegistration.Dynamic filter =
          context.addFilter("limiter", new RateLimitFilter(limiter));
      filter.setAsyncSupported(true);
      filter.addMappingForUrlPatterns(null, false, "/*");
      ServletRegistration.Dynamic servlet = context.addServlet("script", new ScriptServlet());
      servlet.setAsyncSupported(true);
      servlet.addMapping("/*");
    };
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Script script = Script.of(request::getHeader);
    switch (script.action()) {
      case ANSWER -> answer(response, script.status(), "ok");
      case THROW -> throw new IllegalStateException("As scripted");
      case ECHO_BODY ->
          answer(response, 200, request.getReader().lines().collect(Collectors.joining()));
      case ECHO_NOTE -> answer(response, 200, request.getParameter("note"));
      case ANSWER_LATER -> {
        AsyncContext async = request.startAsync();
        async.start(
            () -> {
              answer(response, script.status(), "ok");
              async.complete();
            });
      }
    }
  }

  static void answer(HttpServletResponse response, int status, String text) {
    response.setStatus(status);
    response.setContentType("text/plain;charset=UTF-8");
    try {
      response.getWriter().print(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
