package dev.limiter.internal.http;

import java.lang.System.Logger.Level;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.Function;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** The size of a servlet container's thread pool, which the Servlet API does not tell. */
public final class ServerThreads {
  private static final int UNKNOWN = Integer.MAX_VALUE;

  private volatile int count;

  /** Returns the size on Jetty and Tomcat, and otherwise {@code Integer.MAX_VALUE}. */
  public int count(Function<String, @Nullable Object> contextAttribute) {
    if (count == 0) {
      boolean virtual =
          Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread");
      count = virtual ? UNKNOWN : find(contextAttribute.apply("org.eclipse.jetty.server.Executor"));
      if (count == UNKNOWN && !virtual) {
        System.getLogger("dev.limiter")
            .log(
                Level.WARNING,
                "A rule's wait holds threads, and the size of this server's pool is unknown. Keep max-waiters, 50 by default, well below it.");
      }
    }
    return count;
  }

  private static int find(@Nullable Object jettyPool) {
    try {
      if (jettyPool != null) {
        return positive(jettyPool.getClass().getMethod("getMaxThreads").invoke(jettyPool));
      }
      int smallest = UNKNOWN;
      MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
      for (String type : List.of("ThreadPool", "Executor")) {
        for (ObjectName pool :
            beans.queryNames(new ObjectName("*:type=" + type + ",name=*"), null)) {
          smallest = Math.min(smallest, positive(beans.getAttribute(pool, "maxThreads")));
        }
      }
      return smallest;
    } catch (ReflectiveOperationException | JMException e) {
      return UNKNOWN;
    }
  }

  private static int positive(@Nullable Object size) {
    return size instanceof Integer threads && threads > 0 ? threads : UNKNOWN;
  }
}
