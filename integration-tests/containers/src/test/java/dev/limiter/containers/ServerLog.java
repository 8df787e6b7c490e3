package dev.limiter.containers;

import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.SimpleFormatter;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Keeps what servers log during a test, and prints it only if the test fails. */
final class ServerLog extends Handler implements BeforeEachCallback, AfterEachCallback {
  private static final java.util.logging.Logger ROOT = java.util.logging.Logger.getLogger("");

  private final StringBuilder text = new StringBuilder();

  @Override
  public void beforeEach(ExtensionContext context) {
    Stream.of(ROOT.getHandlers()).forEach(ROOT::removeHandler);
    ROOT.addHandler(this);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (context.getExecutionException().isPresent()) {
      System.err.print(text());
    }
  }

  synchronized String text() {
    return text.toString();
  }

  @Override
  public synchronized void publish(LogRecord record) {
    text.append(new SimpleFormatter().format(record));
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
