package dev.slipway.cli.login;

import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.terminal.Console;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The user's SSH agent; or one of the plugin's own, so that OpenSSH reads her key file. */
public final class Agent implements Closeable {
  private static final byte[] NO_KEYS = {12, 0, 0, 0, 0};
  private static final int LONGEST_REPLY = 1 << 16;

  private final Path socket;
  private final @Nullable Process own;

  private Agent(Path socket, @Nullable Process own) {
    this.socket = socket;
    this.own = own;
  }

  /** With no file and no agent, the keys are those that ssh-add finds by itself. */
  public static Agent open(@Nullable Path identity) throws IOException, InterruptedException {
    String running = System.getenv().getOrDefault("SSH_AUTH_SOCK", "");
    if (identity == null && !running.isEmpty()) {
      return new Agent(Path.of(running), null);
    }
    Path socket = Files.createTempDirectory("slipway").resolve("agent");
    Process process =
        new ProcessBuilder("ssh-agent", "-D", "-t", "300", "-a", socket.toString()).start();
    Agent agent = new Agent(socket, process);
    Runtime.getRuntime().addShutdownHook(new Thread(agent::close));
    while (process.isAlive() && !Files.exists(socket)) {
      Thread.sleep(10);
    }
    ProcessBuilder add =
        new ProcessBuilder("ssh-add", "-q").redirectError(ProcessBuilder.Redirect.INHERIT);
    add.environment().put("SSH_AUTH_SOCK", socket.toString());
    // Input that is no terminal holds the answers to the site's prompts.
    add.redirectInput(
        Console.isTerminal(0)
            ? ProcessBuilder.Redirect.INHERIT
            : ProcessBuilder.Redirect.from(new File("/dev/null")));
    if (identity != null) {
      add.command().add(identity.toAbsolutePath().toString());
    }
    if (add.start().waitFor() != 0 && identity != null) {
      throw new PluginException("ssh-add could not read the key " + identity);
    }
    return agent;
  }

  /** A site may want no key, so an agent that has gone counts as one that has none. */
  public byte[] ask(byte[] message) throws IOException {
    if (!Files.exists(socket)) {
      return NO_KEYS.clone();
    }
    try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      channel.write(
          ByteBuffer.allocate(Integer.BYTES + message.length)
              .putInt(message.length)
              .put(message)
              .flip());
      DataInputStream in = new DataInputStream(Channels.newInputStream(channel));
      int length = in.readInt();
      if (length > LONGEST_REPLY) {
        throw new PluginException("your agent's list of keys is over 64 KiB: give --identity");
      }
      return in.readNBytes(length);
    }
  }

  @Override
  public void close() {
    if (own != null) {
      own.destroy();
      socket.toFile().delete();
      socket.toFile().getParentFile().delete();
    }
  }
}
