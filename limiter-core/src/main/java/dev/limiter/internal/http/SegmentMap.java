package dev.limiter.internal.http;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A hash table that is searched by part of a path, which saves cutting that part out as a string.
 *
 * @param <V> the values
 */
final class SegmentMap<V> {
  private record Entry<V>(String segment, V value, @Nullable Entry<V> next) {}

  private List<@Nullable Entry<V>> buckets = new ArrayList<>(Collections.nCopies(2, null));
  private int size;

  /** The hash is that of {@code path.substring(start, end)}. */
  @Nullable V get(String path, int start, int end, int hash) {
    for (Entry<V> entry = buckets.get(bucket(hash)); entry != null; entry = entry.next) {
      String segment = entry.segment;
      if (segment.hashCode() == hash
          && segment.length() == end - start
          && path.startsWith(segment, start)) {
        return entry.value;
      }
    }
    return null;
  }

  V getOrAdd(String segment, Supplier<V> newValue) {
    V value = get(segment, 0, segment.length(), segment.hashCode());
    if (value == null) {
      value = newValue.get();
      if (2 * ++size > buckets.size()) {
        grow();
      }
      put(segment, value);
    }
    return value;
  }

  private void grow() {
    List<@Nullable Entry<V>> old = buckets;
    buckets = new ArrayList<>(Collections.nCopies(2 * old.size(), null));
    for (Entry<V> first : old) {
      for (Entry<V> entry = first; entry != null; entry = entry.next) {
        put(entry.segment, entry.value);
      }
    }
  }

  private void put(String segment, V value) {
    int bucket = bucket(segment.hashCode());
    buckets.set(bucket, new Entry<>(segment, value, buckets.get(bucket)));
  }

  private int bucket(int hash) {
    return (hash ^ (hash >>> 16)) & (buckets.size() - 1);
  }
}
