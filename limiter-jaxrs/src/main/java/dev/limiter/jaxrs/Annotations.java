package dev.limiter.jaxrs;

import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the annotations of a class or method together with those of what it overrides. */
final class Annotations {
  private Annotations() {}

  /** Returns every limit, also those on annotations that stand for one. Copies count once. */
  static List<RateLimited> limits(List<? extends AnnotatedElement> declarations) {
    Set<AnnotatedElement> places = new LinkedHashSet<>();
    declarations.forEach(declaration -> addWithAnnotationTypes(declaration, places));
    return places.stream()
        .flatMap(place -> Stream.of(place.getDeclaredAnnotationsByType(RateLimited.class)))
        .distinct()
        .toList();
  }

  private static void addWithAnnotationTypes(AnnotatedElement place, Set<AnnotatedElement> places) {
    if (places.add(place)) {
      for (Annotation annotation : place.getDeclaredAnnotations()) {
        addWithAnnotationTypes(annotation.annotationType(), places);
      }
    }
  }

  /** Returns the nearest path template, or null. */
  static @Nullable String template(List<? extends AnnotatedElement> declarations) {
    return declarations.stream()
        .flatMap(declaration -> Stream.ofNullable(declaration.getAnnotation(Path.class)))
        .map(Path::value)
        .findFirst()
        .orElse(null);
  }

  /** Returns the nearest HTTP method, or null. */
  static @Nullable String httpMethod(List<? extends AnnotatedElement> declarations) {
    return declarations.stream()
        .flatMap(declaration -> Stream.of(declaration.getAnnotations()))
        .flatMap(each -> Stream.ofNullable(each.annotationType().getAnnotation(HttpMethod.class)))
        .map(HttpMethod::value)
        .findFirst()
        .orElse(null);
  }
}
