package dev.limiter.containers;

import dev.limiter.contract.RunningServer;
import dev.limiter.http.HttpLimiter;

class FilterOnJettyTest extends JettySuite {
  @Override
  protected RunningServer start(HttpLimiter limiter) throws Exception {
    return new JettyContainer().embed(ScriptServlet.behindFilter(limiter));
  }
}
