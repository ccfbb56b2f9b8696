package dev.slipway.cli;

import static java.util.Objects.requireNonNull;

import dev.slipway.api.stream.FileEntry;
import dev.slipway.api.stream.Frame;
import dev.slipway.cli.kube.PluginException;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Writes what {@code cp} receives. Whatever the other side names, nothing is written outside the
 * target or through a link, and a file gets its name only once it is whole.
 */
final class Download implements Closeable {
  private final Path target;
  private final ProgressBar bar = new ProgressBar();
  private @Nullable Incoming incoming;
  private String position = "";

  private static final class Incoming {
    final FileEntry entry;
    final Path file;
    final Path partial;
    final OutputStream out;
    long received;

    Incoming(FileEntry entry, Path file) throws IOException {
      this.entry = entry;
      this.file = file;
      this.partial = file.resolveSibling(".slipway-" + UUID.randomUUID());
      this.out = Files.newOutputStream(partial, StandardOpenOption.CREATE_NEW);
    }
  }

  Download(Path target) {
    this.target = target;
  }

  /** Where a remote path lands, as with cp. The name comes from the user, never from the server. */
  static Path target(String remote, Path local) throws IOException {
    String name = ScriptFile.baseName(remote.replaceFirst("/+$", ""));
    if (Files.isDirectory(local)) {
      return name.matches("\\.{0,2}") ? local.toRealPath() : local.toRealPath().resolve(name);
    }
    Path parent = local.toAbsolutePath().getParent();
    return requireNonNull(parent).toRealPath().resolve(local.getFileName());
  }

  /** Where another request should go on, or nothing at the start. */
  String position() {
    Incoming open = incoming;
    return open == null ? position : open.entry.position(open.received);
  }

  void accept(Frame frame) throws IOException {
    switch (frame.kind()) {
      case TOTAL -> bar.setTotal(Long.parseLong(frame.text()));
      case ENTRY -> begin(FileEntry.parse(frame.text()));
      default -> write(frame.bytes());
    }
  }

  /** Gives the last file its name. */
  void finish() throws IOException {
    Incoming done = incoming;
    if (done == null) {
      return;
    }
    done.out.close();
    if (done.received != done.entry.size()) {
      throw new PluginException(done.file + " changed while it was copied: copy it again");
    }
    if (done.entry.type() == FileEntry.Type.PROGRAM) {
      done.partial.toFile().setExecutable(true);
    }
    Files.setLastModifiedTime(done.partial, FileTime.from(done.entry.modified(), TimeUnit.SECONDS));
    Files.move(done.partial, done.file, StandardCopyOption.ATOMIC_MOVE);
    incoming = null;
  }

  @Override
  public void close() throws IOException {
    Incoming unfinished = incoming;
    if (unfinished != null) {
      unfinished.out.close();
      Files.deleteIfExists(unfinished.partial);
    }
  }

  private void begin(FileEntry entry) throws IOException {
    finish();
    Path file = place(entry.path());
    if (entry.type() == FileEntry.Type.FOLDER) {
      if (!Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) {
        Files.createDirectory(file);
      }
      position = entry.position(0);
    } else {
      incoming = new Incoming(entry, file);
    }
  }

  private void write(byte[] bytes) throws IOException {
    Incoming open = incoming;
    if (open == null) {
      throw new PluginException("the server sent data for no file");
    }
    open.out.write(bytes);
    open.received += bytes.length;
    bar.advance(bytes.length);
  }

  private Path place(String path) {
    Path file = refuseLink(target);
    for (String name : path.isEmpty() ? new String[0] : path.split("/", -1)) {
      if (name.matches("\\.{0,2}")) {
        throw new PluginException("refused \"" + path + "\", which leads out of " + target);
      }
      file = refuseLink(file.resolve(name));
    }
    return file;
  }

  private static Path refuseLink(Path file) {
    if (Files.isSymbolicLink(file)) {
      throw new PluginException("refused to write through the link " + file + ": remove it");
    }
    return file;
  }
}
