package dev.limiter.containers;

import dev.limiter.contract.RunningServer;
import jakarta.servlet.ServletContainerInitializer;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.ContextConfig;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.scan.StandardJarScanner;

final class TomcatContainer implements Container {
  private final Tomcat tomcat = new Tomcat();
  private final Connector connector = new Connector();
  private Map<String, Path> applications;

  TomcatContainer() {
    tomcat.setBaseDir(Path.of("target", "tomcat").toAbsolutePath().toString());
    tomcat.setAddDefaultWebXmlToWebapp(false);
    tomcat.addUser("alice", "secret");
    tomcat.addRole("alice", "pro");
    connector.setPort(0);
    connector.setProperty("address", "127.0.0.1");
    connector.setProperty("acceptCount", "200");
    connector.setProperty("maxThreads", "" + MAX_THREADS);
    // Lets in the odd paths that Tomcat would refuse by itself.
    connector.setEncodedSolidusHandling("decode");
    connector.setAllowBackslash(true);
    tomcat.setConnector(connector);
  }

  @Override
  public RunningServer embed(ServletContainerInitializer application) throws Exception {
    tomcat.addContext("", null).addServletContainerInitializer(application, null);
    return start();
  }

  @Override
  public RunningServer deploy(Map<String, Path> applications) throws Exception {
    this.applications = applications;
    addApplications();
    return start();
  }

  @Override
  public void redeploy() {
    Stream.of(tomcat.getHost().findChildren()).forEach(tomcat.getHost()::removeChild);
    addApplications();
  }

  private void addApplications() {
    applications.forEach(
        (path, directory) -> {
          Context context = new StandardContext();
          context.setPath(path);
          context.setDocBase(directory.toString());
          context.setParentClassLoader(getClass().getClassLoader());
          ContextConfig config = new ContextConfig();
          config.setDefaultWebXml(tomcat.noDefaultWebXmlPath());
          context.addLifecycleListener(config);
          ((StandardJarScanner) context.getJarScanner()).setScanClassPath(false);
          tomcat.getHost().addChild(context);
        });
  }

  private RunningServer start() throws Exception {
    tomcat.start();
    if (!Stream.of(tomcat.getHost().findChildren()).allMatch(c -> c.getState().isAvailable())) {
      stop();
      throw new IllegalStateException("An application did not start; the log says why");
    }
    return new RunningServer(connector.getLocalPort(), this::stop);
  }

  private void stop() throws Exception {
    tomcat.stop();
    tomcat.destroy();
  }
}
