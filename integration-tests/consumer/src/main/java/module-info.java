module com.example.consumer {
  requires dev.limiter.servlet;
  requires java.net.http;
  requires org.eclipse.jetty.ee10.webapp;
}
