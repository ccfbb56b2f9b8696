package dev.slipway.quiet;

/**
 * Takes the place of java.util.logging in the init's copy of JNA. Starting the real one costs each
 * task half as much again as the whole JVM, and JNA reports failures by exceptions anyway.
 */
public final class Logger {
  private Logger() {}

  public static Logger getLogger(String name) {
    return new Logger();
  }

  public boolean isLoggable(Level level) {
    return false;
  }

  public void log(Level level, String message) {}

  public void log(Level level, String message, Object argument) {}

  public void log(Level level, String message, Object[] arguments) {}

  public void log(Level level, String message, Throwable cause) {}
}
