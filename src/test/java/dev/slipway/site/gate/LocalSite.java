package dev.slipway.site.gate;

import dev.slipway.shell.Shell;
import dev.slipway.site.LocalTransport;
import dev.slipway.site.LoginException;
import dev.slipway.site.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The real gate, in real shells on this machine. Only Slurm's commands are stood in for. */
public final class LocalSite implements Transport {
  public final List<String> verbs = new CopyOnWriteArrayList<>();
  public final List<Command> started = new CopyOnWriteArrayList<>();
  public final Path home;

  /** Runs before each command, as the account's own shell might. */
  public String prelude = "";

  public LocalSite(Path home) throws IOException {
    this.home = home;
    Files.createDirectories(home.resolve("init"));
    program("sbatch", "echo slurm 1.0");
  }

  public Path state() {
    return home.resolve("state dir");
  }

  public void program(String name, String body) throws IOException {
    Files.setPosixFilePermissions(
        Files.writeString(home.resolve(name), "#!/bin/bash\n" + body),
        PosixFilePermissions.fromString("rwx------"));
  }

  /** A login node whose init is one file with this text. */
  public GateNode node(String initText, Duration patience, InstantSource clock) throws IOException {
    Files.writeString(home.resolve("init/ARCH"), "any");
    Files.writeString(home.resolve("init/program"), initText);
    return new GateNode(
        new Gate(this, false, patience),
        InitBundle.read(home.resolve("init")),
        (made, took) -> verbs.addAll(made),
        clock);
  }

  @Override
  public Command start(String commandLine) throws LoginException {
    Command command =
        new LocalTransport()
            .start("PATH=" + Shell.quote(home.toString()) + ":$PATH; " + prelude + commandLine);
    started.add(command);
    return command;
  }

  @Override
  public void reset() {}

  @Override
  public void close() {
    started.forEach(Command::close);
  }
}
