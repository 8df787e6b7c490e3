package dev.limiter.containers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.limiter.contract.RunningServer;
import jakarta.servlet.ServletContainerInitializer;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;

/** A servlet container. Each has one user: alice, with the password secret and the role pro. */
interface Container {
  int MAX_THREADS = 12;

  /** Her Authorization header. */
  String ALICE = "Basic " + Base64.getEncoder().encodeToString("alice:secret".getBytes(UTF_8));

  /** Serves one application at the root, which sets itself up in code. */
  RunningServer embed(ServletContainerInitializer application) throws Exception;

  /** Serves unpacked web applications by context path, and throws if one does not start. */
  RunningServer deploy(Map<String, Path> applications) throws Exception;

  /** Undeploys the applications of the last {@link #deploy}, and deploys them again. */
  void redeploy() throws Exception;
}
