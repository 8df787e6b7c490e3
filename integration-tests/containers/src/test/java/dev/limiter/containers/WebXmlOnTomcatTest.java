package dev.limiter.containers;

class WebXmlOnTomcatTest extends WebXmlSuite {
  WebXmlOnTomcatTest() {
    super(new TomcatContainer());
  }
}
