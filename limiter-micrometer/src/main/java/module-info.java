import org.jspecify.annotations.NullMarked;

/** A limiter's figures as Micrometer meters. */
@NullMarked
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module dev.limiter.micrometer {
  requires transitive dev.limiter;
  requires transitive micrometer.core;
  requires static org.jspecify;

  exports dev.limiter.micrometer;
}
