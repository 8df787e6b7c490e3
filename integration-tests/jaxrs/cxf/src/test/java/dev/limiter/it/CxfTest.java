package dev.limiter.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.contract.RunningServer;
import dev.limiter.contract.Script;
import dev.limiter.http.HttpLimiter;
import dev.limiter.jaxrs.RateLimitFeature;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.util.List;
import org.apache.cxf.jaxrs.servlet.CXFNonSpringJaxrsServlet;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.junit.jupiter.api.Test;

class CxfTest extends RuntimeSuite {
  private static final JaxrsRuntime RUNTIME =
      new JaxrsRuntime() {
        @Override
        public ServletHolder servlet(Application application, String prefix) {
          return new ServletHolder(new CXFNonSpringJaxrsServlet(application));
        }

        @Override
        public List<Object> defaultMappers() {
          return List.of(new ServerErrors());
        }

        @Override
        public boolean discoversFeatures() {
          return false;
        }

        @Override
        public boolean listsResourceInstances() {
          return false;
        }

        @Override
        public boolean showsServletContextAtStartUp() {
          return false;
        }
      };

  CxfTest() {
    super(RUNTIME);
  }

  /** The default mapper that Jakarta REST 3.1 prescribes, and CXF lacks. */
  public static class ServerErrors implements ExceptionMapper<Throwable> {
    @Override
    public Response toResponse(Throwable e) {
      return e instanceof WebApplicationException known
          ? known.getResponse()
          : Response.serverError().build();
    }
  }

  @Test
  void anUnmappedExceptionSkipsResponseFiltersAndSoStaysCounted() throws Exception {
    try (HttpLimiter limiter =
            HttpLimiter.builder().set("limit", "2/hour").set("count-statuses", "2xx").build();
        RunningServer server =
            RUNTIME.start(new App(ScriptedResource.class, new RateLimitFeature(limiter)))) {
      assertThat(server.get("/a").header(Script.ACTION, Script.Action.THROW).statuses(3))
          .containsExactly(500, 500, 429);
    }
  }
}
