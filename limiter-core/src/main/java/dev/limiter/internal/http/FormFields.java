package dev.limiter.internal.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.limiter.internal.Text;
import dev.limiter.internal.UrlEncoded;
import java.io.IOException;
import java.nio.charset.Charset;
import java.text.Normalizer;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Reads a form's field as a key. The client chooses the charset, and the application may obey it or
 * not, so no choice of charset may give one account a second quota.
 */
final class FormFields {
  /** Folding takes time that grows with the square of the length, and no name is this long. */
  private static final int MAX_FOLDED_CHARS = 256;

  private final ServerRequest request;
  private byte @Nullable [] body;

  FormFields(ServerRequest request) {
    this.request = request;
  }

  /** Servlets prefer the query to the body, and JAX-RS reads only the body, so they must agree. */
  @Nullable String get(String name) {
    boolean isForm = UrlEncoded.isForm(request.header("Content-Type"));
    if (!isForm && hasBody()) {
      return null; // The application reads the body, so a field in the query would be a decoy.
    }
    String inQuery = UrlEncoded.first(request.rawQuery(), name);
    return agreed(fold(inQuery), isForm ? fold(inBody(name)) : null);
  }

  private boolean hasBody() {
    return request.header("Content-Type") != null
        || request.header("Transfer-Encoding") != null
        || !requireNonNullElse(request.header("Content-Length"), "0").equals("0");
  }

  private @Nullable String inBody(String name) {
    Charset charset = declaredCharset();
    String utf8 = read(name, UTF_8);
    if (utf8 != null && utf8.indexOf('\uFFFD') >= 0) {
      return read(name, charset.equals(UTF_8) ? ISO_8859_1 : charset);
    }
    // Text beyond ASCII is hardly ever valid UTF-8 by chance.
    boolean settled =
        charset.equals(UTF_8) || (utf8 != null && !US_ASCII.newEncoder().canEncode(utf8));
    return settled ? utf8 : agreed(utf8, read(name, charset));
  }

  private static @Nullable String agreed(@Nullable String one, @Nullable String other) {
    if (one != null && other != null && !one.equals(other)) {
      throw new Unacceptable(400, "Bad Request", "A field of the form can be read in two ways.");
    }
    return one != null ? one : other;
  }

  /** Login code and databases commonly ignore case, outer spaces and Unicode variants. */
  static @Nullable String fold(@Nullable String value) {
    String name = value == null ? null : Text.strip(value);
    return name == null || name.length() > MAX_FOLDED_CHARS
        ? name
        : Text.strip(Normalizer.normalize(name, Normalizer.Form.NFKC))
            .toUpperCase(Locale.ROOT)
            .toLowerCase(Locale.ROOT);
  }

  private @Nullable String read(String name, Charset charset) {
    try {
      body = body == null ? request.formBody() : body;
    } catch (IOException e) {
      throw new Unacceptable(400, "Bad Request", "The form could not be read.");
    }
    if (body.length > ServerRequest.MAX_FORM_BYTES) {
      throw new Unacceptable(413, "Content Too Large", "The form is larger than 64 KiB.");
    }
    return UrlEncoded.first(body, charset, name);
  }

  private Charset declaredCharset() {
    try {
      return UrlEncoded.charset(request.header("Content-Type"));
    } catch (IllegalArgumentException e) {
      throw new Unacceptable(
          415, "Unsupported Media Type", "The form's charset is unknown or unclear.");
    }
  }
}
