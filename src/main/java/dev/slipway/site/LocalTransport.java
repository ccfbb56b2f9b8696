package dev.slipway.site;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Runs commands on the operator's own machine, as its own account. */
public final class LocalTransport implements Transport {
  /** Jobs inherit the environment of sbatch, and these are the operator's business alone. */
  private static final Pattern PRIVATE = Pattern.compile("(SLIPWAY|QUARKUS|KUBE|JAVA_TOOL).*");

  @Override
  public Command start(String commandLine) throws LoginException {
    ProcessBuilder builder = new ProcessBuilder("/bin/sh", "-c", commandLine);
    builder.environment().keySet().removeIf(PRIVATE.asMatchPredicate());
    try {
      return new Child(builder.start());
    } catch (IOException e) {
      throw new LoginException(
          LoginException.Kind.UNREACHABLE, "cannot start a shell: " + e.getMessage(), e);
    }
  }

  @Override
  public void reset() {
    // There is no connection.
  }

  @Override
  public void close() {
    reset();
  }

  private record Child(Process process) implements Command {
    @Override
    public OutputStream stdin() {
      return process.getOutputStream();
    }

    @Override
    public InputStream stdout() {
      return process.getInputStream();
    }

    @Override
    public InputStream stderr() {
      return process.getErrorStream();
    }

    @Override
    public boolean isAlive() {
      return process.isAlive();
    }

    @Override
    public int waitFor(Duration limit) throws IOException {
      try {
        if (process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
          return process.exitValue();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      throw new IOException("the command did not end within " + limit.toSeconds() + " s");
    }

    @Override
    public void close() {
      if (process.isAlive()) {
        process.descendants().forEach(ProcessHandle::destroy);
      }
      process.destroy();
    }
  }
}
