package dev.slipway.site;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;

/** A way to run commands on a login node, as one account. Safe for use from many threads. */
public interface Transport extends AutoCloseable {

  /**
   * Starts a command in the account's home. The account's own shell reads the line, and that may be
   * tcsh, so it must be constant text with no newline or "!": data goes through standard input.
   */
  Command start(String commandLine) throws LoginException;

  /** The same on a pseudo-terminal, which standard output and standard error then share. */
  default Command start(String commandLine, Terminal terminal) throws IOException {
    throw new IOException("this cluster's login has no terminals: give --tty=false");
  }

  /** Connects, if there is no connection, and starts nothing. */
  default void connect() throws LoginException {}

  /** Drops the connection and its commands. A later {@link #start} connects again. */
  void reset();

  @Override
  void close();

  /** A running command. Closing it from any thread ends reads and writes that are blocked on it. */
  interface Command extends AutoCloseable {
    /** Closing this stream sends end of file. */
    OutputStream stdin();

    InputStream stdout();

    InputStream stderr();

    /** False once the command is known to have ended, or to be cut off. */
    boolean isAlive();

    /** Tells a command that has a terminal its new size. */
    default void resize(int columns, int rows) throws IOException {}

    /** The exit code; throws if none arrived in time or the connection dropped first. */
    int waitFor(Duration limit) throws IOException;

    @Override
    void close();
  }

  /** A pseudo-terminal to give the command. */
  record Terminal(String type, int columns, int rows) {}
}
