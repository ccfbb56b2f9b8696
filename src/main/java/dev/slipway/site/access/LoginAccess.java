package dev.slipway.site.access;

import dev.slipway.launch.Shell;
import dev.slipway.site.Transport;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The part of a login that users may take. Of the ten channels that sshd allows a connection, one
 * serves all reading of files and five serve commands; four are left for submission and polling.
 */
public final class LoginAccess {
  private static final int COMMANDS = 5;
  private static final int READERS = 32;
  private static final String PRELUDE =
      Shell.script("site/login.sh") + Shell.script("access/session.sh");

  private final String prelude;
  private final Transport transport;
  private final RemoteFiles files;
  private final StreamLimit commands =
      new StreamLimit(COMMANDS, "shells, port forwards or other commands");
  private final StreamLimit readers = new StreamLimit(READERS, "streams of logs or files");

  public LoginAccess(Transport transport, boolean hasLoginShell) {
    this.prelude = PRELUDE + (hasLoginShell ? "log_in\n" : "");
    this.transport = transport;
    this.files = new RemoteFiles(transport);
  }

  public RemoteFiles files() {
    return files;
  }

  /** To be held while logs or files are streamed. */
  public Closeable admitReader() throws IOException {
    return readers.take();
  }

  /** Starts a script in the login environment. It holds one of the commands' channels. */
  ExecSession start(String script, Transport.@Nullable Terminal terminal, boolean countedInput)
      throws IOException {
    Closeable place = commands.take();
    try {
      return new ExecSession(
          Session.open(transport, prelude + script, terminal), countedInput, place);
    } catch (IOException | RuntimeException e) {
      place.close();
      throw e;
    }
  }

  /** Runs a script that ends soon, and returns its output. */
  byte[] run(String script) throws IOException {
    try (ExecSession session = start(script, null, false)) {
      return session.output();
    }
  }
}
