package dev.limiter.it;

import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.servlet.ServletContainer;
import org.junit.jupiter.api.Nested;

class JerseyTest {
  private static final JaxrsRuntime RUNTIME =
      (application, prefix) ->
          new ServletHolder(new ServletContainer(ResourceConfig.forApplication(application)));

  @Nested
  class Contract extends FeatureContract {
    Contract() {
      super(RUNTIME);
    }
  }

  @Nested
  class Annotations extends AnnotationSuite {
    Annotations() {
      super(RUNTIME);
    }
  }

  @Nested
  class SetUp extends SetUpSuite {
    SetUp() {
      super(RUNTIME);
    }
  }

  @Nested
  class StartUp extends StartUpSuite {
    StartUp() {
      super(RUNTIME);
    }
  }
}
