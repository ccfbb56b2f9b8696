package dev.slipway.cli.files;

import static java.util.stream.Collectors.joining;

import dev.slipway.cli.follow.Reconnection;
import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.kube.Query;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.ProgressBar;
import dev.slipway.transfer.Chunk;
import dev.slipway.transfer.ChunkList;
import dev.slipway.transfer.stream.Frame;
import dev.slipway.transfer.stream.Subresource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Lists a folder's chunks for the operator, and sends those that the account's store lacks. */
public final class SnapshotUpload {
  private static final int NAMED = 8;

  private final FolderScan.Contents contents;
  private final List<ArchivePart> parts;
  private final ChunkList list;
  private final AtomicLong sent = new AtomicLong();

  /** Reads the folder. */
  SnapshotUpload(Path folder, FolderLimits limits) throws IOException {
    Instant began = Instant.now();
    contents = FolderScan.of(folder, limits, Console::warn);
    ChunkCache cache = new ChunkCache(ChunkCache.fileFor(folder), began);
    FolderArchive archive = FolderArchive.read(contents.kept(), cache);
    cache.save();
    parts = archive.parts();
    list = archive.list();
  }

  void tellLeftOut() {
    contents
        .leftOut()
        .forEach((why, paths) -> Console.tell("Left out " + why + ": " + some(paths)));
  }

  public String digest() {
    return list.digest();
  }

  /** Returns once the snapshot is stored. A new connection goes on from what has arrived. */
  public void send(Jobs jobs, @Nullable String cluster) throws IOException, InterruptedException {
    Reconnection connection = new Reconnection();
    for (int tries = 0; ; tries++) {
      Query query = new Query().with("cluster", cluster).with("again", tries > 0);
      try (Answer answer =
          connection.open(() -> jobs.upgrade(Subresource.NO_JOB, Subresource.SNAPSHOT, query))) {
        if (tries == 0) {
          connection.heard();
        }
        if (offer(answer, connection)) {
          break;
        }
      }
      connection.cutOff();
    }
    Console.tell(
        "Snapshot of "
            + Amounts.files(contents.files())
            + ", "
            + Amounts.bytes(contents.bytes())
            + "; sent "
            + Amounts.bytes(sent.get()));
  }

  private boolean offer(Answer answer, Reconnection connection) throws IOException {
    Sending sending = new Sending(answer);
    sending.start(to -> send(list.bytes(), to));
    ByteArrayOutputStream lacking = new ByteArrayOutputStream();
    return sending.await(
        frame -> {
          if (frame.kind() == Frame.Kind.DATA) {
            lacking.writeBytes(frame.bytes());
          } else if (frame.kind() == Frame.Kind.END_OF_INPUT) {
            connection.heard();
            sending.start(to -> sendChunks(BitSet.valueOf(lacking.toByteArray()), to, connection));
          }
        });
  }

  private void sendChunks(BitSet lacking, Sending to, Reconnection connection) throws IOException {
    ProgressBar bar = new ProgressBar();
    bar.setTotal(lacking.stream().mapToLong(i -> list.chunks().get(i).length()).sum());
    for (int i = lacking.nextSetBit(0); i >= 0; i = lacking.nextSetBit(i + 1)) {
      byte[] bytes = parts.get(i).read();
      // The operator checks each chunk too, but cannot name its files.
      if (parts.get(i).hasChanged() && !Chunk.of(bytes).equals(list.chunks().get(i))) {
        throw new PluginException(
            "a file changed while it was sent, so try again: "
                + some(parts.get(i).files().stream().map(LocalFile::path).toList()));
      }
      send(bytes, to);
      bar.advance(bytes.length);
      connection.heard();
    }
  }

  private void send(byte[] bytes, Sending to) throws IOException {
    sent.addAndGet(bytes.length);
    to.send(Frame.Kind.DATA, bytes, bytes.length);
  }

  /** The shallowest come first, and folders before files: those are the ones that a job misses. */
  private static String some(List<String> paths) {
    return paths.stream()
            .sorted(
                Comparator.comparing((String path) -> !path.endsWith("/"))
                    .thenComparing(path -> path.split("/", -1).length))
            .limit(NAMED)
            .collect(joining(", "))
        + (paths.size() > NAMED ? " and " + (paths.size() - NAMED) + " more" : "");
  }
}
