package dev.limiter.internal.http;

import static java.util.Objects.requireNonNull;

import dev.limiter.internal.Text;
import java.security.Principal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The value of a {@code key} or {@code plan-from} setting: where to find a request's key. */
final class KeySource {
  private enum Kind {
    IP,
    PRINCIPAL,
    GLOBAL,
    HEADER,
    QUERY,
    FORM,
    PATH,
    ATTRIBUTE;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }

    boolean takesName() {
      return compareTo(HEADER) >= 0;
    }
  }

  private record Part(Kind kind, String name) {}

  static final KeySource IP = parse("ip");

  private final Part[] parts;
  private final @Nullable Part only;

  private KeySource(Part[] parts) {
    this.parts = parts;
    this.only = parts.length == 1 ? parts[0] : null;
  }

  static KeySource parse(String text) {
    return new KeySource(
        Stream.of(text.split("\\+", -1)).map(KeySource::part).toArray(Part[]::new));
  }

  private static Part part(String text) {
    int colon = text.indexOf(':');
    String word = Text.fold(colon < 0 ? text : text.substring(0, colon));
    String name = colon < 0 ? "" : Text.strip(text.substring(colon + 1));
    for (Kind kind : Kind.values()) {
      if (kind.word().equals(word) && kind.takesName() != name.isEmpty()) {
        if (name.matches(".*[\"';<>{}].*")) {
          throw new IllegalArgumentException(
              "give the name " + Text.quote(name) + " without punctuation around it");
        }
        if (Text.items(name).size() > 1) {
          throw new IllegalArgumentException(
              Text.quote(name) + " is not one name; join keys with +");
        }
        return new Part(kind, kind == Kind.HEADER ? ClientAddresses.headerName(name) : name);
      }
    }
    throw new IllegalArgumentException(
        Text.quote(Text.strip(text))
            + " is not ip, principal, global, header:NAME, query:NAME, form:NAME, path:NAME or"
            + " attribute:NAME; join several with +");
  }

  /** Returns whether keys from here are no secret, and may be shown as they are. */
  boolean isPublic() {
    return only != null && (only.kind == Kind.IP || only.kind == Kind.GLOBAL);
  }

  boolean readsForm() {
    return Stream.of(parts).anyMatch(part -> part.kind == Kind.FORM);
  }

  boolean readsAddress() {
    return Stream.of(parts).anyMatch(part -> part.kind == Kind.IP);
  }

  List<String> pathVariables() {
    return Stream.of(parts).filter(part -> part.kind == Kind.PATH).map(Part::name).toList();
  }

  /** Returns null if any part is missing or empty. */
  @Nullable String read(RequestFacts facts, Claim claim) {
    if (only == null) {
      return readAll(facts, claim);
    }
    return only.kind == Kind.IP ? facts.address() : read(only, facts, claim);
  }

  private @Nullable String readAll(RequestFacts facts, Claim claim) {
    StringJoiner key = new StringJoiner("+");
    for (Part part : parts) {
      String value = read(part, facts, claim);
      if (value == null) {
        return null;
      }
      key.add(escape(value));
    }
    return key.toString();
  }

  /** Keeps {@code a+b} and {@code c} apart from {@code a} and {@code b+c}. */
  private static String escape(String value) {
    return value.replace("\\", "\\\\").replace("+", "\\+");
  }

  private static @Nullable String read(Part part, RequestFacts facts, Claim claim) {
    ServerRequest request = facts.request;
    String value =
        switch (part.kind) {
          case IP -> facts.address();
          case PRINCIPAL -> request.principal();
          case GLOBAL -> "global";
          case HEADER -> request.header(part.name);
          case QUERY -> facts.queryField(part.name);
          case FORM -> facts.formField(part.name);
          case PATH -> claim.pathVariable(part.name, request);
          case ATTRIBUTE -> attributeText(request.attribute(part.name));
        };
    return clean(value);
  }

  private static @Nullable String attributeText(@Nullable Object value) {
    return value instanceof Principal principal
        ? principal.getName()
        : Objects.toString(value, null);
  }

  static @Nullable String clean(@Nullable String value) {
    String stripped = value == null ? "" : Text.strip(value);
    return stripped.isEmpty() ? null : stripped;
  }

  /** Returns the key that a request would have, for a key that an operator typed. */
  String normalize(String typed, ClientAddresses addresses) {
    String[] values = parts.length == 1 ? new String[] {typed} : typed.split("(?<!\\\\)\\+", -1);
    for (int i = 0; i < values.length && values.length == parts.length; i++) {
      String value = Text.strip(values[i]);
      values[i] =
          switch (parts[i].kind) {
            case IP -> addresses.keyOf(value);
            case FORM -> requireNonNull(FormFields.fold(value));
            case GLOBAL -> "global";
            default -> value;
          };
    }
    return String.join("+", values);
  }
}
