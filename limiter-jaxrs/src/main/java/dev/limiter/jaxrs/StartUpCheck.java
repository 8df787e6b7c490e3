package dev.limiter.jaxrs;

import dev.limiter.internal.Text;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Follows resources and their locators, so that a bad annotation stops the application. */
final class StartUpCheck {
  private final Endpoints endpoints;

  /** For each class, the path variables of each way in which it was reached. */
  private final Map<Class<?>, Set<Set<String>>> visited = new HashMap<>();

  StartUpCheck(Endpoints endpoints) {
    this.endpoints = endpoints;
  }

  /** Checks any class of the application, which need not be a resource. */
  void registered(Class<?> type) {
    List<Class<?>> supertypes = new Supertypes(type).nearestFirst;
    if (Annotations.template(supertypes) != null) {
      resource(type);
    } else if (!Annotations.limits(supertypes).isEmpty()
        && new ResourceClass(type).operations.stream().noneMatch(Operation::isRouted)) {
      throw ResourceLimits.invalid(
          type.getName(), "it is not a resource class. To limit everything, set limiter.limit");
    }
  }

  void resource(Class<?> type) {
    if (!visited.containsKey(type)) {
      ResourceLimits limits = new ResourceLimits(type, endpoints);
      visited.put(type, new HashSet<>());
      // Without a template it is no root, and its variables come from somewhere unknown.
      if (limits.resource.template != null) {
        follow(type, Templates.withVariables(Set.of(), limits.resource.template));
      }
    }
  }

  private void follow(Class<?> type, Set<String> variables) {
    if (!visited.computeIfAbsent(type, unused -> new HashSet<>()).add(variables)) {
      return;
    }
    ResourceLimits limits = new ResourceLimits(type, endpoints);
    for (Operation operation : limits.resource.operations) {
      if (operation.isRouted()) {
        Set<String> known = Templates.withVariables(variables, operation.template);
        requireVariables(limits, operation, known);
        if (operation.located != null) {
          follow(operation.located, known);
        }
      }
    }
  }

  private void requireVariables(ResourceLimits limits, Operation operation, Set<String> known) {
    for (String variable : endpoints.engine.pathVariables(limits.of(operation))) {
      if (!known.contains(variable)) {
        throw ResourceLimits.invalid(
            limits.resource.describe(operation),
            "its path has no {" + variable + "}" + Text.suggestion(variable, known));
      }
    }
  }
}
