package dev.limiter.internal.http;

import dev.limiter.internal.Durations;
import dev.limiter.internal.Fingerprint;
import dev.limiter.internal.Text;
import dev.limiter.spi.Store;
import dev.limiter.spi.StoreProvider;
import java.time.Duration;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens the store that the settings name. */
final class Stores {
  private static final Pattern SCHEME = Pattern.compile("(?s)([a-zA-Z][a-zA-Z0-9+.-]{0,30})://.*");
  private static final List<String> OPTIONS =
      List.of("store-prefix", "store-timeout", "on-store-failure");

  /**
   * A store and what is known of it.
   *
   * @param identity equal for stores that count in the same place
   * @param owned whether the limiter opened it, and so must close it
   */
  record Opened(Store store, Object identity, boolean owned) {}

  private Stores() {}

  static Opened open(Section settings, @Nullable Store supplied, Supplier<Store> inMemory) {
    if (supplied != null) {
      for (String name : Stream.concat(Stream.of("store"), OPTIONS.stream()).toList()) {
        if (settings.has(name)) {
          throw settings.invalid(name, "a store was also given in code; set it up there");
        }
      }
      return new Opened(supplied, supplied, false);
    }
    String prefix = settings.get("store-prefix", "limiter", text -> text);
    Duration timeout = settings.get("store-timeout", Duration.ofMillis(100), Stores::timeout);
    String onFailure =
        settings.get(
            "on-store-failure",
            "local",
            text -> Section.oneOf(text, List.of("local", "allow", "refuse")));
    String uri = settings.text("store");
    if (uri == null || Text.fold(uri).equals("memory")) {
      Store store = inMemory.get();
      return new Opened(store, store, true);
    }
    Store store =
        settings.require("store", text -> provider(text).open(text, prefix, timeout, onFailure));
    return new Opened(store, Fingerprint.of(prefix + " " + uri), true);
  }

  private static Duration timeout(String text) {
    Duration timeout = Durations.parse(text);
    if (timeout.isZero()) {
      throw new IllegalArgumentException("it must be longer than zero");
    }
    return timeout;
  }

  /** Messages show only the scheme: the rest may hold a password. */
  private static StoreProvider provider(String uri) {
    Matcher parts = SCHEME.matcher(uri);
    if (!parts.matches()) {
      throw new IllegalArgumentException("it is not \"memory\" or a URI such as redis://host:6379");
    }
    String scheme = Text.fold(parts.group(1));
    for (StoreProvider provider :
        ServiceLoader.load(StoreProvider.class, Stores.class.getClassLoader())) {
      if (provider.supports(scheme)) {
        return provider;
      }
    }
    throw new IllegalArgumentException(
        "nothing opens "
            + scheme
            + ":// URIs. For redis://, rediss:// and redis-sentinel://, add the dependency"
            + " dev.limiter:limiter-redis");
  }
}
