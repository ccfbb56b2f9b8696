package dev.slipway.init.tunnel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.slipway.init.input.InitFailure;
import dev.slipway.init.launcher.Launcher;
import dev.slipway.transfer.tunnel.Multiplexer;
import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/**
 * {@code slipway-init tunnel [SOCKET PORT]}, which the gate's verb {@code forward} starts as a
 * step. srun is slow to carry bytes, so it offers the login node one connection of its own. Each
 * side proves itself with a token that has come through srun.
 */
public final class TunnelCommand {
  private static final int GREETING_MILLIS = 1000;

  private TunnelCommand() {}

  /** Returns when the other end has gone. */
  public static void run(Launcher launcher, List<String> service) {
    NodePorts ports = new NodePorts(launcher.hostName(), launcher.user(), service);
    InputStream srun = new BufferedInputStream(new FileInputStream(FileDescriptor.in));
    try {
      Socket direct = agree(launcher, srun);
      if (direct == null) {
        new Multiplexer(srun, new FileOutputStream(FileDescriptor.out), ports).run();
      } else {
        launcher.print("direct\n");
        new Multiplexer(acknowledging(direct), direct.getOutputStream(), ports).run();
      }
    } catch (IOException | InterruptedException | ExecutionException e) {
      throw new InitFailure("the tunnel cannot be opened", e);
    }
  }

  /** The login node's connection, or null if it says that it could make none. */
  private static @Nullable Socket agree(Launcher launcher, InputStream srun)
      throws IOException, InterruptedException, ExecutionException {
    String theirs = UUID.randomUUID().toString();
    String ours = UUID.randomUUID().toString();
    try (ServerSocket listener = new ServerSocket(0)) {
      FutureTask<Socket> caller = new FutureTask<>(() -> admit(listener, theirs, ours));
      new Thread(caller).start();
      launcher.print("tunnel " + listener.getLocalPort() + " " + theirs + " " + ours + "\n");
      return new String(srun.readNBytes(2), ISO_8859_1).equals("y\n") ? caller.get() : null;
    }
  }

  private static Socket admit(ServerSocket listener, String theirs, String ours)
      throws IOException {
    while (true) {
      Socket caller = listener.accept();
      if (proves(caller, theirs.getBytes(ISO_8859_1))) {
        caller.setTcpNoDelay(true);
        caller.setSoTimeout(0);
        caller.getOutputStream().write(ours.getBytes(ISO_8859_1));
        return caller;
      }
      caller.close();
    }
  }

  private static boolean proves(Socket caller, byte[] token) {
    try {
      caller.setSoTimeout(GREETING_MILLIS);
      return MessageDigest.isEqual(token, caller.getInputStream().readNBytes(token.length));
    } catch (IOException e) {
      return false;
    }
  }

  /** Bash cannot switch Nagle's algorithm off, so a late acknowledgement would cost it 40 ms. */
  private static InputStream acknowledging(Socket socket) throws IOException {
    return new FilterInputStream(socket.getInputStream()) {
      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        socket.setOption(ExtendedSocketOptions.TCP_QUICKACK, true);
        return in.read(into, offset, length);
      }
    };
  }
}
