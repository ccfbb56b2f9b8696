package dev.slipway.cli.files;

import static java.util.Objects.requireNonNull;

import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.manifest.ScriptFile;
import dev.slipway.cli.terminal.ProgressBar;
import dev.slipway.transfer.RawNames;
import dev.slipway.transfer.stream.FileEntry;
import dev.slipway.transfer.stream.Frame;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Writes what {@code cp} receives. Whatever the other side names, nothing is written outside the
 * target or through a link, and a file gets its name only once it is whole.
 */
public final class Download implements Receiver {
  private final Path target;
  private final Consent consent;
  private final ProgressBar bar = new ProgressBar();
  private @Nullable Incoming incoming;
  private String position = "";
  private long files;
  private boolean closed;

  /** Whether a file that has arrived may take its name. */
  interface Consent {
    boolean allows(Path file) throws IOException;
  }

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

    /** Until now it was a plain file with the entry's content. */
    void takeType() throws IOException {
      if (entry.type() == FileEntry.Type.LINK) {
        Path text = LocalNames.path(RawNames.decode(Files.readAllBytes(partial)));
        Files.delete(partial);
        Files.createSymbolicLink(partial, text);
        return;
      }
      if (entry.type() == FileEntry.Type.PROGRAM) {
        Set<PosixFilePermission> mode = new HashSet<>(Files.getPosixFilePermissions(partial));
        mode.add(PosixFilePermission.OWNER_EXECUTE);
        Files.setPosixFilePermissions(partial, mode);
      }
      Files.setLastModifiedTime(partial, FileTime.from(entry.modified(), TimeUnit.SECONDS));
    }
  }

  Download(Path target) {
    this(target, file -> true);
  }

  Download(Path target, Consent consent) {
    this.target = target;
    this.consent = consent;
  }

  /** Where a remote path lands, as with cp. The name comes from the user, never from the server. */
  public static Path target(String remote, Path local) throws IOException {
    String name = ScriptFile.baseName(remote.replaceFirst("/+$", ""));
    if (Files.isDirectory(local)) {
      return name.matches("\\.{0,2}")
          ? local.toRealPath()
          : LocalNames.child(local.toRealPath(), name);
    }
    Path parent = local.toAbsolutePath().getParent();
    return requireNonNull(parent).toRealPath().resolve(local.getFileName());
  }

  /** Whether a path is that of a file which a copy began, and which was killed. */
  static boolean isUnfinished(String path) {
    return path.matches("(?s)(.*/)?\\.slipway-[0-9a-f-]{36}");
  }

  @Override
  public String position() {
    Incoming open = incoming;
    return open == null ? position : open.entry.position(open.received);
  }

  /** How many files have got their names. */
  long files() {
    return files;
  }

  @Override
  public synchronized void accept(Frame frame) throws IOException {
    if (closed) {
      return;
    }
    switch (frame.kind()) {
      case TOTAL -> bar.setTotal(Long.parseLong(frame.text()));
      case ENTRY -> begin(FileEntry.parse(frame.text()));
      default -> write(frame.bytes());
    }
  }

  /** Gives the last file its name. */
  @Override
  public synchronized void finish() throws IOException {
    Incoming done = incoming;
    if (done == null || closed) {
      return;
    }
    done.out.close();
    if (done.received != done.entry.size()) {
      throw new PluginException(done.file + " changed while it was copied: copy it again");
    }
    done.takeType();
    if (consent.allows(done.file)) {
      Files.move(done.partial, done.file, StandardCopyOption.ATOMIC_MOVE);
      files++;
    } else {
      Files.delete(done.partial);
    }
    incoming = null;
  }

  /** Removes what is unfinished. Ctrl-C calls this from another thread. */
  @Override
  public synchronized void close() throws IOException {
    closed = true;
    Incoming unfinished = incoming;
    if (unfinished != null) {
      unfinished.out.close();
      Files.deleteIfExists(unfinished.partial);
    }
  }

  private void begin(FileEntry entry) throws IOException {
    finish();
    Path file = place(entry.path());
    if (entry.type() != FileEntry.Type.LINK) {
      refuseLink(file);
    }
    if (entry.type() == FileEntry.Type.FOLDER) {
      makeFolder(file);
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

  private Path place(String path) throws IOException {
    Path file = target;
    for (String name : path.isEmpty() ? new String[0] : path.split("/", -1)) {
      if (name.matches("\\.{0,2}")) {
        throw new PluginException("refused \"" + path + "\", which leads out of " + target);
      }
      // A glob's matches come without the folders above them.
      makeFolder(refuseLink(file));
      file = LocalNames.child(file, name);
    }
    return file;
  }

  private static void makeFolder(Path folder) throws IOException {
    if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    if (Files.exists(folder)) {
      throw new PluginException(folder + " is a file, where the copy needs a folder");
    }
    Files.createDirectories(folder);
  }

  private static Path refuseLink(Path file) {
    if (Files.isSymbolicLink(file)) {
      throw new PluginException("refused to write through the link " + file + ": remove it");
    }
    return file;
  }
}
