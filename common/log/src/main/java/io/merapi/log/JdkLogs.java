package io.merapi.log;

import java.util.Objects;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Passes on what gRPC and JNA write to the JDK's logging, which makes one of these as it starts.
 */
public final class JdkLogs {
  public JdkLogs() {
    Logger.getLogger("").addHandler(new Forwarder());
  }

  private static final class Forwarder extends Handler {
    private final SimpleFormatter formatter = new SimpleFormatter();

    @Override
    public void publish(LogRecord event) {
      LoggerFactory.getLogger(Objects.requireNonNullElse(event.getLoggerName(), "jdk"))
          .atLevel(levelOf(event.getLevel().intValue()))
          .setCause(event.getThrown())
          .log(formatter.formatMessage(event));
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}

    private static Level levelOf(int severity) {
      if (severity >= java.util.logging.Level.SEVERE.intValue()) {
        return Level.ERROR;
      }
      return severity >= java.util.logging.Level.WARNING.intValue() ? Level.WARN : Level.INFO;
    }
  }
}
