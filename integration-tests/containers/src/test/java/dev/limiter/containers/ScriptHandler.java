package dev.limiter.containers;

import dev.limiter.contract.Script;
import java.util.function.Consumer;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.FormFields;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** The contract's application, as a Jetty handler. */
final class ScriptHandler extends Handler.Abstract {
  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    Script script = Script.of(request.getHeaders()::get);
    Consumer<String> answer =
        text -> {
          response.setStatus(script.status());
          Content.Sink.write(response, true, text, callback);
        };
    response.getHeaders().put("Content-Type", "text/plain;charset=UTF-8");
    switch (script.action()) {
      case ANSWER -> answer.accept("ok");
      case ANSWER_LATER -> request.getContext().execute(() -> answer.accept("ok"));
      case THROW -> throw new IllegalStateException("As scripted");
      case ECHO_BODY -> Content.copy(request, response, callback);
      case ECHO_NOTE -> answer.accept(FormFields.getFields(request).getValue("note"));
    }
    return true;
  }
}
