package io.merapi.log;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Logger;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/** Gives SLF4J its loggers, each with its level. */
public final class LineLoggers implements SLF4JServiceProvider {
  /** Volcano's kinds are beta and alpha, which is not for the user to mend. */
  private static final String SILENCED =
      "io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils";

  private final Map<String, Logger> loggers = new ConcurrentHashMap<>();
  private final IMarkerFactory markers = new BasicMarkerFactory();
  private final MDCAdapter context = new NOPMDCAdapter();

  /** Also takes over what would otherwise reach the log in other forms. */
  @Override
  public void initialize() {
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) ->
        logger(Thread.class.getName())
            .error("The thread '{}' has failed", thread.getName(), failure));
    // By name, so that a program that never uses the JDK's logging does not load it.
    System.getProperties().putIfAbsent("java.util.logging.config.class", "io.merapi.log.JdkLogs");
  }

  @Override
  public ILoggerFactory getLoggerFactory() {
    return this::logger;
  }

  @Override
  public IMarkerFactory getMarkerFactory() {
    return markers;
  }

  @Override
  public MDCAdapter getMDCAdapter() {
    return context;
  }

  @Override
  public String getRequestedApiVersion() {
    return "2.0";
  }

  private Logger logger(String name) {
    return loggers.computeIfAbsent(name, _ -> new LineLogger(name, leastLevelOf(name)));
  }

  /** Libraries never debug, as they would show requests with their credentials. */
  private static @Nullable Level leastLevelOf(String logger) {
    if (logger.startsWith("io.merapi.")) {
      return Boolean.getBoolean("merapi.debug") ? Level.DEBUG : Level.INFO;
    }
    if (logger.equals(SILENCED)) {
      return null;
    }
    return Level.INFO;
  }
}
