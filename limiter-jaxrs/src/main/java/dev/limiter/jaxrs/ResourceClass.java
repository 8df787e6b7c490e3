package dev.limiter.jaxrs;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A resource class as its author sees it: through proxies, and with all that it inherits. */
final class ResourceClass {
  final String name;
  final List<RateLimited> limits;
  final @Nullable String template;
  final List<Operation> operations;

  private final boolean isAbstract;

  /** By the erased signature of each declaration, since runtimes may report any of them. */
  private final Map<String, Operation> byDeclaration = new HashMap<>();

  ResourceClass(Class<?> type) {
    Supertypes supertypes = new Supertypes(type);
    name =
        supertypes.nearestFirst.stream()
            .filter(candidate -> !isGenerated(candidate))
            .findFirst()
            .orElse(type)
            .getName();
    limits = Annotations.limits(supertypes.nearestFirst);
    template = Annotations.template(supertypes.nearestFirst);
    isAbstract = Modifier.isAbstract(type.getModifiers());

    List<Method> methods =
        supertypes.nearestFirst.stream()
            .flatMap(supertype -> Stream.of(supertype.getDeclaredMethods()))
            .filter(method -> !method.isSynthetic())
            .toList();
    // A proxy overrides put(T) as put(Object), so the farthest declaration gives the signature.
    Map<String, String> signatures = new HashMap<>();
    for (Method method : methods) {
      Stream<Class<?>> actual = Stream.of(method.getGenericParameterTypes()).map(supertypes::erase);
      signatures.put(erasure(method), signature(method, actual));
    }
    Map<String, List<Method>> overrides = new TreeMap<>();
    for (Method method : methods) {
      String signature = requireNonNull(signatures.get(erasure(method)));
      overrides.computeIfAbsent(signature, unused -> new ArrayList<>()).add(method);
    }
    operations = new ArrayList<>();
    overrides.forEach(
        (signature, declarations) -> {
          Operation operation = new Operation(signature, declarations, supertypes);
          operations.add(operation);
          declarations.forEach(method -> byDeclaration.put(erasure(method), operation));
        });
  }

  /** Proxy generators put a dollar sign and a number in the names of top-level classes. */
  private static boolean isGenerated(Class<?> type) {
    return type.isSynthetic() || (type.getEnclosingClass() == null && type.getName().contains("$"));
  }

  private static String erasure(Method method) {
    return signature(method, Stream.of(method.getParameterTypes()));
  }

  private static String signature(Method method, Stream<Class<?>> parameters) {
    return parameters
        .map(Class::getTypeName)
        .collect(Collectors.joining(", ", method.getName() + "(", ")"));
  }

  @Nullable Operation operation(Method method) {
    return byDeclaration.get(erasure(method));
  }

  String describe(Operation operation) {
    return name + "." + operation.signature;
  }

  /** Throws if the annotations on a method could not be enforced. */
  void requireEnforceable(Operation annotated) {
    // A subclass or a programmatic model may route the methods of a class that routes none itself.
    if (!annotated.isRouted() && !isAbstract && operations.stream().anyMatch(Operation::isRouted)) {
      throw new IllegalArgumentException(
          "it is not a public resource method or sub-resource locator, so no request calls it");
    }
    Class<?> located = annotated.located;
    for (Operation other : operations) {
      if (located != null
          && other != annotated
          && other.located != null
          && (other.mayLocate(located) || annotated.mayLocate(other.located))) {
        throw new IllegalArgumentException(
            "the locator "
                + other.signature
                + " may return the same class, and JAX-RS does not say which of them ran. Give"
                + " them unrelated return types, or annotate the sub-resource");
      }
    }
  }
}
