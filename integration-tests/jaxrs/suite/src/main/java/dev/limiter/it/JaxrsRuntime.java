package dev.limiter.it;

import dev.limiter.contract.RunningServer;
import jakarta.ws.rs.core.Application;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;

/** A JAX-RS runtime, as a servlet in Jetty. */
public interface JaxrsRuntime {
  /** Returns the runtime's servlet for an application at a prefix, such as "" or "/api". */
  ServletHolder servlet(Application application, String prefix);

  /** Returns whether the runtime loads features from META-INF/services. */
  default boolean discoversFeatures() {
    return true;
  }

  /** Returns whether matched resources are listed by instance, and not only by class. */
  default boolean listsResourceInstances() {
    return true;
  }

  /** Returns whether a feature can see the ServletContext before the first request. */
  default boolean showsServletContextAtStartUp() {
    return true;
  }

  /** Returns what the runtime needs in order to turn every exception into a response. */
  default List<Object> defaultMappers() {
    return List.of();
  }

  default RunningServer start(Application application) throws Exception {
    return start(application, new ServletContextHandler("/"), "");
  }

  default RunningServer start(Application application, ServletContextHandler context, String prefix)
      throws Exception {
    ServletHolder holder = servlet(application, prefix);
    holder.setInitOrder(1);
    holder.setAsyncSupported(true);
    context.addServlet(holder, prefix + "/*");
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    server.setHandler(context);
    try {
      server.start();
    } catch (Exception e) {
      server.stop();
      throw e;
    }
    return new RunningServer(server.getURI().getPort(), server::stop);
  }
}
