package dev.limiter.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.limiter.internal.http.ServerRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A request made by hand. */
public final class FakeRequest implements ServerRequest {
  private final String method;
  private final String target;
  private final Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, Object> attributes = new HashMap<>();
  private String peer = "192.0.2.1";
  private String principal;
  private List<String> roles = List.of();
  private byte[] body = {};

  public FakeRequest(String method, String target) {
    this.method = method;
    this.target = target;
  }

  public static FakeRequest get(String target) {
    return new FakeRequest("GET", target);
  }

  public FakeRequest from(String peer) {
    this.peer = peer;
    return this;
  }

  public FakeRequest with(String header, String value) {
    headers.computeIfAbsent(header, unused -> new ArrayList<>()).add(value);
    return this;
  }

  public FakeRequest as(String principal, String... roles) {
    this.principal = principal;
    this.roles = List.of(roles);
    return this;
  }

  public FakeRequest form(String body) {
    this.body = body.getBytes(UTF_8);
    return with("Content-Type", "application/x-www-form-urlencoded");
  }

  @Override
  public String method() {
    return method;
  }

  @Override
  public String rawPath() {
    return target.split("\\?", 2)[0];
  }

  @Override
  public String rawQuery() {
    return target.contains("?") ? target.split("\\?", 2)[1] : null;
  }

  @Override
  public String peerAddress() {
    return peer;
  }

  @Override
  public String header(String name) {
    return headers(name).isEmpty() ? null : headers(name).get(0);
  }

  @Override
  public List<String> headers(String name) {
    return headers.getOrDefault(name, List.of());
  }

  @Override
  public String principal() {
    return principal;
  }

  @Override
  public boolean hasRole(String role) {
    return roles.contains(role);
  }

  @Override
  public byte[] formBody() {
    return body;
  }

  @Override
  public Object attribute(String name) {
    return attributes.get(name);
  }

  @Override
  public void setAttribute(String name, Object value) {
    attributes.put(name, value);
  }

  @Override
  public Object unwrap() {
    return this;
  }
}
