package dev.limiter.containers;

import dev.limiter.contract.RunningServer;
import jakarta.servlet.ServletContainerInitializer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.webapp.WebAppContext;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.security.HashLoginService;
import org.eclipse.jetty.security.UserStore;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ContextHandlerCollection;
import org.eclipse.jetty.util.security.Credential;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

final class JettyContainer implements Container {
  final Server server = new Server(new QueuedThreadPool(MAX_THREADS, MAX_THREADS));
  final ServerConnector connector = new ServerConnector(server, 0, 1);
  private final ContextHandlerCollection contexts = new ContextHandlerCollection();
  private Map<String, Path> applications;

  JettyContainer() {
    server.addConnector(connector);
    connector.setHost("127.0.0.1");
    connector.setAcceptQueueSize(200);
    // Lets in the odd paths that Jetty would refuse by itself.
    connector
        .getConnectionFactory(HttpConnectionFactory.class)
        .getHttpConfiguration()
        .setUriCompliance(UriCompliance.LEGACY);
  }

  static HashLoginService users() {
    UserStore store = new UserStore();
    store.addUser("alice", Credential.getCredential("secret"), new String[] {"pro"});
    HashLoginService users = new HashLoginService("users");
    users.setUserStore(store);
    return users;
  }

  RunningServer serve(Handler handler) throws Exception {
    server.setHandler(handler);
    try {
      server.start();
    } catch (Exception e) {
      server.stop();
      throw e;
    }
    return new RunningServer(connector.getLocalPort(), server::stop);
  }

  @Override
  public RunningServer embed(ServletContainerInitializer application) throws Exception {
    return serve(context("/", application));
  }

  static ServletContextHandler context(String path, ServletContainerInitializer application) {
    ServletContextHandler context = new ServletContextHandler(path);
    context.addServletContainerInitializer(application);
    return context;
  }

  @Override
  public RunningServer deploy(Map<String, Path> applications) throws Exception {
    this.applications = applications;
    addApplications();
    return serve(contexts);
  }

  @Override
  public void redeploy() throws Exception {
    contexts.stop();
    contexts.getHandlers().forEach(Handler::destroy);
    contexts.setHandlers(List.of());
    addApplications();
    contexts.start();
  }

  private void addApplications() {
    applications.forEach(
        (path, directory) -> {
          WebAppContext context = new WebAppContext(directory.toString(), path);
          context.setDefaultsDescriptor(null);
          context.setThrowUnavailableOnStartupException(true);
          context.getServletHandler().setDecodeAmbiguousURIs(true);
          context.getSecurityHandler().setLoginService(users());
          contexts.addHandler(context);
        });
  }
}
