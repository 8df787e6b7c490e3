package dev.limiter.testing;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;

/** Collects what Limiter logs, until it is closed. */
public final class LogCapture extends Handler implements AutoCloseable {
  private final java.util.logging.Logger logger = java.util.logging.Logger.getLogger("dev.limiter");
  private final List<String> lines = new CopyOnWriteArrayList<>();

  public LogCapture() {
    logger.addHandler(this);
    logger.setUseParentHandlers(false);
  }

  /** Returns each line as its level, a space and its message, with any exceptions after that. */
  public List<String> lines() {
    return List.copyOf(lines);
  }

  public List<String> linesWith(String text) {
    return lines.stream().filter(line -> line.contains(text)).toList();
  }

  @Override
  public void publish(LogRecord record) {
    StringBuilder line = new StringBuilder(record.getLevel().getName() + " " + record.getMessage());
    for (Throwable cause = record.getThrown(); cause != null; cause = cause.getCause()) {
      line.append(" / ").append(cause);
    }
    lines.add(line.toString());
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    logger.removeHandler(this);
    logger.setUseParentHandlers(true);
  }
}
