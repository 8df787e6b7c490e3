package dev.limiter.it;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.servlet.ServletConfig;
import jakarta.servlet.ServletException;
import jakarta.ws.rs.core.Application;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.jboss.resteasy.core.ResteasyDeploymentImpl;
import org.jboss.resteasy.mock.MockHttpRequest;
import org.jboss.resteasy.mock.MockHttpResponse;
import org.jboss.resteasy.plugins.server.servlet.HttpServlet30Dispatcher;
import org.jboss.resteasy.specimpl.ResteasyHttpHeaders;
import org.jboss.resteasy.spi.ResteasyDeployment;
import org.junit.jupiter.api.Test;

class ResteasyTest extends RuntimeSuite {
  private static final JaxrsRuntime RUNTIME =
      (application, prefix) -> {
        ServletHolder holder = new ServletHolder(new Dispatcher(application));
        holder.setInitParameter("resteasy.servlet.mapping.prefix", prefix + "/");
        return holder;
      };

  ResteasyTest() {
    super(RUNTIME);
  }

  /** RESTEasy's servlet takes an application only by its class name, or in a deployment. */
  private static final class Dispatcher extends HttpServlet30Dispatcher {
    private static final long serialVersionUID = 1;
    private final transient ResteasyDeployment deployment = new ResteasyDeploymentImpl();

    Dispatcher(Application application) {
      deployment.setApplication(application);
    }

    @Override
    public void init(ServletConfig config) throws ServletException {
      config.getServletContext().setAttribute(ResteasyDeployment.class.getName(), deployment);
      super.init(config);
    }
  }

  @Test
  void findsTheAddressWithoutAServletContainer() throws Exception {
    ResteasyDeployment deployment = new ResteasyDeploymentImpl();
    deployment.setApplication(new App(SetUpSuite.Reports.class));
    deployment.start();
    try {
      List<Integer> statuses = new ArrayList<>();
      for (String address : List.of("192.0.2.1", "192.0.2.1", "192.0.2.1", "192.0.2.2")) {
        MockHttpResponse response = new MockHttpResponse();
        deployment.getDispatcher().invoke(new RequestFrom(address), response);
        statuses.add(response.getStatus());
      }
      assertThat(statuses).containsExactly(200, 200, 429, 200);
    } finally {
      deployment.stop();
    }
  }

  private static final class RequestFrom extends MockHttpRequest {
    private final String address;

    RequestFrom(String address) throws Exception {
      MockHttpRequest plain = get("/reports");
      this.address = address;
      this.httpMethod = "GET";
      this.httpHeaders = (ResteasyHttpHeaders) plain.getHttpHeaders();
      this.uri = plain.getUri();
    }

    @Override
    public String getRemoteAddress() {
      return address;
    }
  }
}
