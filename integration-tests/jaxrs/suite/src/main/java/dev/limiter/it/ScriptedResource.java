package dev.limiter.it;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.limiter.contract.Script;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.OPTIONS;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Form;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.Providers;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** The application of the adapter contract. */
@Path("{path: .*}")
@Produces("text/plain;charset=UTF-8")
public class ScriptedResource {
  @Context HttpHeaders headers;
  @Context Providers providers;

  @GET
  public CompletionStage<Response> get() throws IOException {
    return answer(InputStream.nullInputStream());
  }

  @DELETE
  public CompletionStage<Response> delete() throws IOException {
    return get();
  }

  @OPTIONS
  public CompletionStage<Response> options() throws IOException {
    return get();
  }

  @PUT
  public CompletionStage<Response> put(InputStream body) throws IOException {
    return answer(body);
  }

  @POST
  public CompletionStage<Response> post(InputStream body) throws IOException {
    return answer(body);
  }

  private CompletionStage<Response> answer(InputStream body) throws IOException {
    Script script = Script.of(headers::getHeaderString);
    Response.ResponseBuilder response = Response.status(script.status()).entity("ok");
    return switch (script.action()) {
      case ANSWER -> completedFuture(response.build());
      case ANSWER_LATER ->
          CompletableFuture.supplyAsync(
              response::build, CompletableFuture.delayedExecutor(10, MILLISECONDS));
      case THROW -> throw new IllegalStateException("The script says to throw");
      case ECHO_BODY -> completedFuture(response.entity(body.readAllBytes()).build());
      case ECHO_NOTE -> completedFuture(response.entity(note(body)).build());
    };
  }

  private String note(InputStream body) throws IOException {
    Annotation[] none = {};
    MediaType type = headers.getMediaType();
    return providers
        .getMessageBodyReader(Form.class, Form.class, none, type)
        .readFrom(Form.class, Form.class, none, type, headers.getRequestHeaders(), body)
        .asMap()
        .getFirst("note");
  }
}
