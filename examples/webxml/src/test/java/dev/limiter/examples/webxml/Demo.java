package dev.limiter.examples.webxml;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.eclipse.jetty.ee10.webapp.WebAppContext;
import org.eclipse.jetty.server.Server;

/** Stands in for the container that you would deploy the WAR to. Run by scripts/demo. */
public final class Demo {
  private Demo() {}

  /** Takes the WAR's path and a port. */
  public static void main(String[] args) throws Exception {
    Server server = start(args[0], Integer.parseInt(args[1]));
    server.setStopAtShutdown(true);
    System.out.println("Each address may make 5 requests a minute. In another terminal, run:\n");
    System.out.println(
        "  curl -s -w '%{http_code}\\n' -o /dev/null '" + server.getURI() + "?[1-8]'");
    System.out.println("\nFor the headers and the body: curl -i " + server.getURI());
    System.out.println("Press Ctrl-C to stop.");
    server.join();
  }

  static Server start(String war, int port) throws Exception {
    WebAppContext application = new WebAppContext(war, "/");
    application.setDefaultsDescriptor(null);
    application.setThrowUnavailableOnStartupException(true);
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    server.setHandler(application);
    server.start();
    return server;
  }
}
