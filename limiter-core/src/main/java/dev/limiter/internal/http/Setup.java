package dev.limiter.internal.http;

import dev.limiter.Limit;
import dev.limiter.http.HttpLimiter;
import dev.limiter.http.Refusal;
import dev.limiter.http.RefusalEvent;
import dev.limiter.http.RequestView;
import dev.limiter.internal.Fields;
import dev.limiter.internal.Timer;
import dev.limiter.spi.Store;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What an {@link HttpLimiter.Builder} has gathered. */
public final class Setup {
  private static final VarHandle OF_BUILDER =
      Fields.handle(HttpLimiter.Builder.class, "setup", Setup.class);

  public final List<Map.Entry<String, String>> entries = new ArrayList<>();
  public final Map<String, Function<RequestView, @Nullable String>> keyFunctions = new HashMap<>();
  public final Map<String, Function<String, @Nullable List<Limit>>> planFunctions = new HashMap<>();
  public final List<Consumer<RefusalEvent>> listeners = new ArrayList<>();
  public @Nullable Consumer<Refusal> refusalWriter;
  public @Nullable Store store;
  public @Nullable LongSupplier epochNanos;

  /** Names the limiter in JMX, unless the {@code name} setting does. */
  public String defaultName = "default";

  @Nullable Timer timer;

  /** Returns a builder's set-up, which its public API does not show. */
  public static Setup of(HttpLimiter.Builder builder) {
    return (Setup) OF_BUILDER.get(builder);
  }
}
