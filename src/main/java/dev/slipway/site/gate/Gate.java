package dev.slipway.site.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.slipway.run.LogNames;
import dev.slipway.shell.Shell;
import dev.slipway.site.LoginException;
import dev.slipway.site.OtherGate;
import dev.slipway.site.Transport;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens channels to slipway-gate as one account. Safe for use from many threads. */
public final class Gate {
  static final String NAME = "slipway-gate";
  static final int PROTOCOL = 1;

  /** Longer than the time-out of any one command of Slurm's. */
  public static final Duration PATIENCE = Duration.ofSeconds(90);

  /** The whole program. Its list of verbs comes first, for whoever reads it. */
  static final byte[] PROGRAM =
      Stream.of(
              "gate/verbs",
              "gate/forced",
              "shell/expand",
              "shell/refresh",
              "shell/host_software",
              "shell/claim",
              "shell/remove_trees",
              "gate/records",
              "gate/directory",
              "gate/slurm",
              "gate/options",
              "gate/upkeep",
              "gate/retention",
              "gate/files",
              "gate/snapshots",
              "gate/sources",
              "gate/continuation",
              "gate/upload",
              "gate/steps",
              "gate/ledger",
              "gate/tunnel",
              "gate/usage",
              "gate/preflight",
              "gate/examine",
              "gate/protocol")
          .map(part -> Shell.source(part + ".sh").replaceAll("(?m)^ *# shellcheck .*\n", ""))
          .collect(joining("\n", "#!/bin/bash\n", ""))
          .replace("@LOG_NAMES@", LogNames.ANY_FOR_FIND)
          .getBytes(UTF_8);

  /**
   * Reads a line: the path of the installed gate, or else the length of a copy that follows it. A
   * site that has made the gate the key's forced command runs that in place of this.
   */
  private static final String BOOTSTRAP =
      "exec bash --norc -c 'test -t 0 && stty raw -echo; echo; echo slipway-gate wanted;"
          + " IFS= read -r g; case $g in /*) exec bash \"$g\" --installed;; esac;"
          + " f=$(mktemp) && head -c \"$g\" >\"$f\" && exec bash \"$f\" --temporary'";

  /** Which verbs a channel takes. */
  public enum Mode {
    JOBS,
    FILES,
    SESSION
  }

  private final Transport transport;
  private final boolean hasLoginShell;
  private final String slurmCluster;
  private final Duration patience;
  private volatile @Nullable String installed;

  /**
   * Connects to nothing yet.
   *
   * @param hasLoginShell whether Slurm's commands run under the account's login shell
   * @param slurmCluster what Slurm's commands get as -M, or nothing
   * @param patience how long a request may take before its channel counts as hung
   */
  public Gate(Transport transport, boolean hasLoginShell, String slurmCluster, Duration patience) {
    this.slurmCluster = slurmCluster;
    this.transport = transport;
    this.hasLoginShell = hasLoginShell;
    this.patience = patience;
  }

  /** For a login node that serves one cluster. */
  public Gate(Transport transport, boolean hasLoginShell, Duration patience) {
    this(transport, hasLoginShell, "", patience);
  }

  /** The program, for a site to read and to make a key's forced command. */
  public static String text() {
    return new String(PROGRAM, UTF_8);
  }

  public GateChannel open(Mode mode, Transport.@Nullable Terminal terminal) throws IOException {
    String path = installed;
    try {
      return open(mode, terminal, path);
    } catch (EOFException e) {
      if (path == null) {
        throw e;
      }
      // The state directory may have been purged.
      installed = null;
      return open(mode, terminal, null);
    }
  }

  /** The gate comes with the init, whose copy in this folder has been found intact. */
  void installedIn(String initDir) {
    installed = initDir.contains("\n") ? null : initDir + "/" + NAME;
  }

  Transport transport() {
    return transport;
  }

  Duration patience() {
    return patience;
  }

  private GateChannel open(Mode mode, Transport.@Nullable Terminal terminal, @Nullable String path)
      throws IOException {
    GateChannel channel =
        new GateChannel(
            terminal == null ? transport.start(BOOTSTRAP) : transport.start(BOOTSTRAP, terminal));
    try {
      return channel.within(patience, () -> greet(channel, mode, terminal == null, path));
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  private GateChannel greet(
      GateChannel channel, Mode mode, boolean separateErrors, @Nullable String path)
      throws IOException {
    OutputStream stdin = channel.stdin();
    String greeting = channel.orComplaint(() -> GateChannel.skipBanner(channel.stdout()));
    if (greeting.equals("wanted")) {
      stdin.write(((path != null ? path : PROGRAM.length) + "\n").getBytes(UTF_8));
      stdin.write(path != null ? new byte[0] : PROGRAM);
      stdin.flush();
      greeting = channel.orComplaint(() -> GateChannel.skipBanner(channel.stdout()));
    }
    if (!greeting.equals("" + PROTOCOL)) {
      throw new LoginException(
          LoginException.Kind.GATE,
          "the site's %s has protocol %s, and this operator needs %d; %s"
              .formatted(NAME, greeting, PROTOCOL, OtherGate.UPDATE),
          null);
    }
    channel.write(mode.name().toLowerCase(Locale.ROOT));
    channel.write(hasLoginShell && mode != Mode.FILES ? "login" : "");
    channel.write(slurmCluster);
    stdin.flush();
    String ready = channel.orComplaint(() -> GateChannel.skipBanner(channel.stdout()));
    channel.offers(OfferedVerbs.in(ready, mode));
    if (separateErrors) {
      GateChannel.skipBanner(channel.stderr());
    }
    return channel;
  }
}
