package dev.limiter.redis.testing;

import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Skips a test, loudly, where Redis is not installed. With REQUIRE_REDIS or CI set, it fails
 * instead.
 */
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(RequiresRedis.Condition.class)
public @interface RequiresRedis {
  final class Condition implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      if (RedisServer.isInstalled()
          || System.getenv("REQUIRE_REDIS") != null
          || System.getenv("CI") != null) {
        return ConditionEvaluationResult.enabled("Redis is installed or required");
      }
      String why =
          "SKIPPED " + context.getDisplayName() + ": no redis-server. scripts/test installs it.";
      System.err.printf("%n%2$s%n%s%n%2$s%n", why, "!".repeat(why.length()));
      return ConditionEvaluationResult.disabled(why);
    }
  }
}
