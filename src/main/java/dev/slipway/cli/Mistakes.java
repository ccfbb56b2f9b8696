package dev.slipway.cli;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.cli.kube.PluginException;
import java.net.SocketTimeoutException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import picocli.CommandLine;

/** Says in one line why a command failed. */
public final class Mistakes {
  private Mistakes() {}

  public static String describe(Exception failure) {
    String message = requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    if (failure instanceof PluginException refusal && refusal.httpStatus() != 0) {
      return oneLine(message);
    }
    if (failure instanceof NoSuchFileException) {
      message += ": no such file or directory";
    } else if (failure instanceof AccessDeniedException) {
      message += ": permission denied";
    } else if (failure instanceof SocketTimeoutException) {
      message = "the server has stopped answering";
    } else if (failure instanceof CommandLine.ParameterException mistake) {
      message += "; see " + mistake.getCommandLine().getCommandName() + " --help";
    }
    return "error: " + oneLine(message);
  }

  /** A failure of another thread's, to be thrown in this one and described alike. */
  public static PluginException asPluginException(Exception failure) {
    return failure instanceof PluginException known
        ? known
        : new PluginException(describe(failure).replaceFirst("^error: ", ""), failure);
  }

  private static String oneLine(String message) {
    return message.strip().replaceAll("\\s*\\R\\s*", "; ");
  }
}
