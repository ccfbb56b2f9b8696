package dev.slipway.site.sessions;

import dev.slipway.site.Transport;
import dev.slipway.site.gate.Gate;
import dev.slipway.site.gate.GateChannel;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a login that users may take. Of the ten channels that sshd allows a connection, one
 * serves all reading of files and five serve commands; four are left for submission and polling.
 */
public final class LoginAccess {
  static final Duration ANSWER_LIMIT = Duration.ofSeconds(45);
  static final int LONGEST_WORD = 1 << 16;

  private static final int COMMANDS = 5;
  private static final int READERS = 32;
  private static final int SNAPSHOTS = 4;

  private final Gate gate;
  private final RemoteFiles files;
  private final ClusterOffer.Cache offer = new ClusterOffer.Cache(this);
  private final StreamLimit commands =
      new StreamLimit(COMMANDS, "shells, port forwards or other commands");
  private final StreamLimit readers = new StreamLimit(READERS, "streams of logs or files");
  private final StreamLimit snapshots = new StreamLimit(SNAPSHOTS, "uploads of snapshots");

  public LoginAccess(Gate gate) {
    this.gate = gate;
    this.files = new RemoteFiles(gate);
  }

  public RemoteFiles files() {
    return files;
  }

  /** To be held while logs or files are streamed. */
  public Closeable admitReader() throws IOException {
    return readers.take();
  }

  /** It is at most so old. */
  public ClusterOffer offer(Duration age) throws IOException {
    return offer.get(age);
  }

  /** To be held while a snapshot is uploaded. */
  public Closeable admitSnapshot() throws IOException {
    return snapshots.take();
  }

  /** Whether any user has a command or a stream. */
  public boolean inUse() {
    return commands.inUse() || readers.inUse() || snapshots.inUse();
  }

  /** Starts one of the gate's session verbs. It holds one of the commands' channels. */
  ExecSession start(List<String> call, Transport.@Nullable Terminal terminal, boolean countedInput)
      throws IOException {
    Closeable place = commands.take();
    Closeable onFailure = place;
    try {
      GateChannel opened = gate.open(Gate.Mode.SESSION, terminal);
      GateChannel channel = call.get(0).equals("remove") ? opened.withRawNames() : opened;
      ExecSession session = new ExecSession(channel, countedInput, place);
      onFailure = session;
      Refusal.check(
          channel.within(
              ANSWER_LIMIT,
              () -> {
                channel.request(ANSWER_LIMIT, List.of(call));
                return channel.readLine(LONGEST_WORD);
              }));
      return session;
    } catch (IOException | RuntimeException e) {
      onFailure.close();
      throw e;
    }
  }

  /** Removes all of the paths, or none if one may not be. */
  public void remove(RemoteFiles.Fence fence, List<String> paths, boolean recursive)
      throws IOException {
    List<String> call = new ArrayList<>(fence.call("remove", recursive ? "folders" : "files"));
    call.addAll(paths);
    run(call);
  }

  /** Puts a file among the account's secrets, for a job that is yet to be created. */
  public void storeValues(String stateDir, String name, byte[] file) throws IOException {
    try (ExecSession session =
        start(List.of("store_values", stateDir, name, "" + file.length), null, false)) {
      session.input(file);
      session.output();
    }
  }

  /** Removes Slipway's own files, unless a job may still need them. */
  public void purge(String stateDir) throws IOException {
    try (ExecSession session = start(List.of("purge", stateDir), null, false)) {
      session.output(Duration.ofMinutes(15));
    }
  }

  /** Runs a verb that ends soon, and returns its output. */
  byte[] run(List<String> call) throws IOException {
    try (ExecSession session = start(call, null, false)) {
      return session.output();
    }
  }
}
