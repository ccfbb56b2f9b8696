package dev.slipway.init.task;

import dev.slipway.init.input.InitFailure;
import dev.slipway.init.launcher.Launcher;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Where a replica of a SlurmService is to listen. */
final class ReplicaAddress {
  private ReplicaAddress() {}

  /** A socket in a folder that only the account may enter, and a port that is free for now. */
  static Map<String, String> choose(Launcher launcher) {
    try (ServerSocket probe = new ServerSocket(0)) {
      // Not under TMPDIR, since a socket's whole path must fit in 108 bytes.
      Path socket = Files.createTempDirectory(Path.of("/tmp"), "slipway-").resolve("server.sock");
      launcher.removeAtEnd(socket.toString());
      return Map.of("SOCKET", socket.toString(), "PORT", Integer.toString(probe.getLocalPort()));
    } catch (IOException e) {
      throw new InitFailure("cannot make a place in /tmp for the service to listen", e);
    }
  }
}
