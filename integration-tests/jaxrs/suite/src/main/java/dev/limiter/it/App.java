package dev.limiter.it;

import jakarta.ws.rs.core.Application;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** An application made of whatever a test gives it. */
public class App extends Application {
  private final Set<Class<?>> classes = new LinkedHashSet<>();
  private final Set<Object> singletons = new LinkedHashSet<>();
  private final Map<String, Object> properties = new HashMap<>();

  /** Takes resources and providers, as classes or instances. */
  public App(Object... components) {
    for (Object component : components) {
      if (component instanceof Class<?> type) {
        classes.add(type);
      } else {
        singletons.add(component);
      }
    }
  }

  public App property(String name, Object value) {
    properties.put(name, value);
    return this;
  }

  @Override
  public Set<Class<?>> getClasses() {
    return classes;
  }

  @Override
  @SuppressWarnings("deprecation") // Nothing else registers an instance on every runtime.
  public Set<Object> getSingletons() {
    return singletons;
  }

  @Override
  public Map<String, Object> getProperties() {
    return properties;
  }
}
