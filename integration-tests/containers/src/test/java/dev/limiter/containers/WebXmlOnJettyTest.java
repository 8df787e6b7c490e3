package dev.limiter.containers;

class WebXmlOnJettyTest extends WebXmlSuite {
  WebXmlOnJettyTest() {
    super(new JettyContainer());
  }
}
