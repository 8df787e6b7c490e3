package dev.limiter.jaxrs;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Limits how often each client may call a resource.
 *
 * <p>On a class it is one quota, shared by the class's methods; a method's own annotations apply as
 * well. All the limits on a request are charged, or none is.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@Repeatable(RateLimited.List.class)
public @interface RateLimited {
  /** The limit, such as {@code 100/min}. Give this or {@link #rule}. */
  String value() default "";

  /** The name of a rule in the settings, whose quota each request spends. */
  String rule() default "";

  /** Who counts as one client, as in the {@code key} setting. By default, an address. */
  String key() default "";

  /** The permits that one request takes. */
  long cost() default 1;

  /** Holds repeated annotations. */
  @Documented
  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.METHOD, ElementType.TYPE})
  @interface List {
    RateLimited[] value();
  }
}
