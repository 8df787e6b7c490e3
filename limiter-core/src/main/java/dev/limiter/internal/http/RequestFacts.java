package dev.limiter.internal.http;

import dev.limiter.internal.UrlEncoded;
import org.jspecify.annotations.Nullable;

/** What rules need to know of one request, each worked out at most once. */
final class RequestFacts {
  final ServerRequest request;
  private final ClientAddresses addresses;
  private @Nullable String client;
  private @Nullable FormFields form;

  RequestFacts(ServerRequest request, ClientAddresses addresses) {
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

  @Nullable String queryField(String name) {
    return UrlEncoded.first(request.rawQuery(), name);
  }

  @Nullable String formField(String name) {
    form = form == null ? new FormFields(request) : form;
    return form.get(name);
  }
}
