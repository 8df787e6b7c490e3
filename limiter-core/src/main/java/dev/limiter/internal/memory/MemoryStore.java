package dev.limiter.internal.memory;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Scheduler;
import dev.limiter.internal.Timer;
import dev.limiter.spi.Allowance;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Counters;
import dev.limiter.spi.Outcome;
import dev.limiter.spi.Store;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/** Counts in this JVM. Its futures are always complete. */
public final class MemoryStore implements Store {
  /** The bound on keys where nothing else is known. */
  public static final long DEFAULT_MAX_KEYS = 1_000_000;

  private record Identity(String name, Allowance.Kind kind, long windowNanos) {}

  private final LongSupplier epochNanos;
  private final Scheduler scheduler;
  private final Map<Identity, MemoryCounters> tables = new ConcurrentHashMap<>();
  private final AtomicInteger lockRanks = new AtomicInteger();

  /** Creates a store that needs no closing: the JDK's shared timer drops its idle keys. */
  public MemoryStore(LongSupplier epochNanos) {
    this.epochNanos = epochNanos;
    this.scheduler = Scheduler.systemScheduler();
  }

  /** Creates a store whose idle keys are dropped on the caller's timer. */
  public MemoryStore(LongSupplier epochNanos, Timer timer) {
    this.epochNanos = epochNanos;
    this.scheduler = (executor, task, delay, unit) -> timer.schedule(task, unit.toNanos(delay));
  }

  @Override
  public Counters counters(String name, Allowance allowance, long maxKeys) {
    return tables.computeIfAbsent(
        new Identity(name, allowance.kind(), allowance.windowNanos()),
        unused ->
            new MemoryCounters(
                lockRanks.getAndIncrement(), allowance, maxKeys, epochNanos, scheduler));
  }

  @Override
  public CompletableFuture<List<Outcome>> tryAcquireAll(List<Charge> charges) {
    if (charges.size() == 1) {
      Charge only = charges.get(0);
      Outcome outcome =
          only.counters().tryAcquire(only.key(), only.allowance(), only.cost(), Outcome::new);
      return completedFuture(List.of(outcome));
    }
    return completedFuture(Transaction.run(charges, true, epochNanos));
  }

  @Override
  public CompletableFuture<List<Outcome>> peekAll(List<Charge> charges) {
    return completedFuture(Transaction.run(charges, false, epochNanos));
  }

  @Override
  public void close() {
    tables.values().forEach(counters -> counters.cache.clear());
  }
}
