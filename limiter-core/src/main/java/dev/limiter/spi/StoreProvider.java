package dev.limiter.spi;

import java.time.Duration;

/** Opens the store that the {@code store} setting names. Found by {@code ServiceLoader}. */
public interface StoreProvider {
  /** Returns whether this provider opens URIs with this lower-case scheme. */
  boolean supports(String scheme);

  /**
   * Opens a store. An outage is no error.
   *
   * @param uri may hold a password, which must stay out of logs and exceptions
   * @param prefix a namespace for the store's keys
   * @param timeout the longest that a decision waits for the store
   * @param onFailure {@code local}, {@code allow} or {@code refuse}
   * @throws IllegalArgumentException if the URI is malformed or its credentials are rejected
   */
  Store open(String uri, String prefix, Duration timeout, String onFailure);
}
