package dev.limiter.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Reaches private fields within this module. */
public final class Fields {
  private Fields() {}

  /** Returns a handle to a field that is known to exist. */
  public static VarHandle handle(Class<?> owner, String name, Class<?> type) {
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .findVarHandle(owner, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.toString(), e);
    }
  }
}
