package dev.limiter.internal.memory;

import dev.limiter.spi.Store;
import dev.limiter.testing.FakeClock;
import dev.limiter.testing.StoreContract;

class MemoryStoreTest extends StoreContract {
  @Override
  protected Store newStore(FakeClock clock) {
    return new MemoryStore(clock, clock);
  }
}
