package dev.limiter.it;

import org.junit.jupiter.api.Nested;

/** Everything that a runtime must pass. */
public abstract class RuntimeSuite {
  private final JaxrsRuntime runtime;

  protected RuntimeSuite(JaxrsRuntime runtime) {
    this.runtime = runtime;
  }

  @Nested
  class Contract extends FeatureContract {
    Contract() {
      super(RuntimeSuite.this.runtime);
    }
  }

  @Nested
  class Annotations extends AnnotationSuite {
    Annotations() {
      super(RuntimeSuite.this.runtime);
    }
  }

  @Nested
  class SetUp extends SetUpSuite {
    SetUp() {
      super(RuntimeSuite.this.runtime);
    }
  }

  @Nested
  class StartUp extends StartUpSuite {
    StartUp() {
      super(RuntimeSuite.this.runtime);
    }
  }
}
