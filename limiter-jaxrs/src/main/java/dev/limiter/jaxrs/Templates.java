package dev.limiter.jaxrs;

import static java.util.Objects.requireNonNullElse;

import dev.limiter.internal.Text;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the values of {@code @Path}. */
final class Templates {
  /** A variable, with a regular expression that may hold braces of its own. */
  private static final Pattern VARIABLE =
      Pattern.compile("\\{\\s*+([\\w.-]++)(?:[^{}]|\\{[^{}]*+})*+}");

  private Templates() {}

  static Set<String> withVariables(Set<String> known, @Nullable String template) {
    Set<String> variables = new TreeSet<>(known);
    VARIABLE
        .matcher(requireNonNullElse(template, ""))
        .results()
        .forEach(variable -> variables.add(variable.group(1)));
    return variables;
  }

  /** Returns the runs of ASCII letters and digits, outside of regular expressions. */
  static Stream<String> words(@Nullable String template) {
    String plain = VARIABLE.matcher(requireNonNullElse(template, "")).replaceAll("/$1/");
    return Stream.of(plain.split("[^A-Za-z0-9]+")).filter(word -> !word.isEmpty()).map(Text::fold);
  }
}
