package dev.limiter.it;

import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.servlet.ServletContainer;

class JerseyTest extends RuntimeSuite {
  private static final JaxrsRuntime RUNTIME =
      (application, prefix) ->
          new ServletHolder(new ServletContainer(ResourceConfig.forApplication(application)));

  JerseyTest() {
    super(RUNTIME);
  }
}
