package dev.limiter.http;

import dev.limiter.internal.Text;
import dev.limiter.internal.UrlEncoded;
import java.io.IOException;
import java.nio.charset.Charset;
import java.text.Normalizer;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What rules need to know of one request, each worked out at most once. */
final class RequestFacts {
  final RequestView request;
  private final ClientAddresses addresses;
  private @Nullable String client;
  private byte @Nullable [] formBody;

  RequestFacts(RequestView request, ClientAddresses addresses) {
    this.request = request;
    this.addresses = addresses;
  }

  boolean isExempt() {
    return addresses.hasExemptions() && ClientAddresses.EXEMPT.equals(client());
  }

  String address() {
    String found = client();
    if (found == null) {
      throw Unacceptable.unavailable(
          "A rate limit needs the client's address, and this server gives none. Set the rule's key"
              + " to something that every request carries.");
    }
    return found;
  }

  private @Nullable String client() {
    if (client == null) {
      client = addresses.find(request);
    }
    return client;
  }

  boolean isPreflight() {
    return request.method().equals("OPTIONS")
        && request.header("Origin") != null
        && request.header("Access-Control-Request-Method") != null;
  }

  private boolean hasForm() {
    return UrlEncoded.isForm(request.header("Content-Type"));
  }

  @Nullable String queryField(String name) {
    return UrlEncoded.first(UrlEncoded.fields(request.rawQuery()), name);
  }

  /** Servlets prefer the query to the body, and JAX-RS reads only the body, so they must agree. */
  @Nullable String formField(String name) {
    String inQuery = foldAccount(queryField(name));
    String inBody =
        hasForm()
            ? foldAccount(UrlEncoded.first(UrlEncoded.fields(formBody(), charset()), name))
            : null;
    if (inQuery != null && inBody != null && !inQuery.equals(inBody)) {
      throw new Unacceptable(400, "Bad Request", "The query and the form disagree on a field.");
    }
    return inBody != null ? inBody : inQuery;
  }

  /** Login code and databases commonly ignore case, outer spaces and Unicode variants. */
  static @Nullable String foldAccount(@Nullable String name) {
    return name == null
        ? null
        : Text.strip(Normalizer.normalize(name, Normalizer.Form.NFKC))
            .toUpperCase(Locale.ROOT)
            .toLowerCase(Locale.ROOT);
  }

  private byte[] formBody() {
    try {
      formBody = formBody == null ? request.formBody() : formBody;
    } catch (IOException e) {
      throw new Unacceptable(400, "Bad Request", "The form could not be read.");
    }
    if (formBody.length > RequestView.MAX_FORM_BYTES) {
      throw new Unacceptable(413, "Content Too Large", "The form is larger than 64 KiB.");
    }
    return formBody;
  }

  private Charset charset() {
    try {
      return UrlEncoded.charset(request.header("Content-Type"));
    } catch (IllegalArgumentException e) {
      throw new Unacceptable(415, "Unsupported Media Type", "The form's charset is unknown.");
    }
  }
}
