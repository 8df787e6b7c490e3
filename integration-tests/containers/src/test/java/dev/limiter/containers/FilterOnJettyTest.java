package dev.limiter.containers;

import dev.limiter.contract.AdapterContract;
import dev.limiter.contract.RunningServer;
import dev.limiter.http.HttpLimiter;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ServerLog.class)
class FilterOnJettyTest extends AdapterContract {
  @Override
  protected RunningServer start(HttpLimiter limiter) throws Exception {
    return new JettyContainer().embed(ScriptServlet.behindFilter(limiter));
  }
}
