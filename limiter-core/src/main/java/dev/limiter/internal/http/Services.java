package dev.limiter.internal.http;

import dev.limiter.internal.WaitingRoom;
import dev.limiter.spi.Store;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;

/** What a limiter's rules share, and what outlives a reload. */
final class Services {
  final Store store;

  /** Equal for limiters that count in the same place. */
  final Object storeIdentity;

  final WaitingRoom waitingRoom;
  final long maxKeys;
  final LongSupplier epochNanos;
  final Hooks hooks;
  final AtomicBoolean warnedOfProxy = new AtomicBoolean();
  private final Map<String, RuleMonitor> monitors = new ConcurrentHashMap<>();

  Services(
      Store store,
      Object storeIdentity,
      WaitingRoom waitingRoom,
      long maxKeys,
      LongSupplier epochNanos,
      Hooks hooks) {
    this.store = store;
    this.storeIdentity = storeIdentity;
    this.waitingRoom = waitingRoom;
    this.maxKeys = maxKeys;
    this.epochNanos = epochNanos;
    this.hooks = hooks;
  }

  RuleMonitor monitor(String rule) {
    return monitors.computeIfAbsent(rule, unused -> new RuleMonitor(rule, epochNanos, hooks));
  }
}
