package dev.limiter.boot;

import dev.limiter.http.HttpLimiter;
import dev.limiter.servlet.RateLimitFilter;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The set-up that the manual shows. Spring closes the limiter. */
@Configuration
class LimiterConfiguration {
  @Bean
  HttpLimiter httpLimiter() {
    return HttpLimiter.builder().set("limit", "5/min").build();
  }

  @Bean
  FilterRegistrationBean<RateLimitFilter> rateLimitFilter(HttpLimiter limiter) {
    var registration = new FilterRegistrationBean<>(new RateLimitFilter(limiter));
    registration.setOrder(-101); // Just before Spring Security.
    return registration;
  }
}
