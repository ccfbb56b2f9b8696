package dev.slipway.cli.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.slipway.cli.Mistakes;
import dev.slipway.cli.terminal.Console;
import dev.slipway.transfer.RawNames;
import dev.slipway.transfer.TarHeader;
import dev.slipway.transfer.stream.FileEntry;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Something in a folder, as it was when it was looked at.
 *
 * @param path from the folder
 * @param type null for a socket, a pipe or a device
 * @param size 0 unless it is a plain file
 * @param changed when its content or attributes last changed, which no program can set back
 */
public record LocalFile(
    Path file,
    String path,
    TarHeader.@Nullable Type type,
    long size,
    FileTime modified,
    FileTime changed) {

  /** Looks at a file, and not at what it may link to. */
  public static LocalFile of(Path file, String path) throws IOException {
    Map<String, Object> stat =
        Files.readAttributes(file, "unix:mode,size,lastModifiedTime,ctime", NOFOLLOW_LINKS);
    int mode = (Integer) requireNonNull(stat.get("mode"));
    TarHeader.Type type =
        switch (mode & 0170000) {
          case 0040000 -> TarHeader.Type.FOLDER;
          case 0120000 -> TarHeader.Type.LINK;
          case 0100000 -> (mode & 0100) == 0 ? TarHeader.Type.FILE : TarHeader.Type.PROGRAM;
          default -> null;
        };
    boolean plain = type == TarHeader.Type.FILE || type == TarHeader.Type.PROGRAM;
    return new LocalFile(
        file,
        path,
        type,
        plain ? (Long) requireNonNull(stat.get("size")) : 0,
        (FileTime) requireNonNull(stat.get("lastModifiedTime")),
        (FileTime) requireNonNull(stat.get("ctime")));
  }

  /** The user's home, as her shell has it. */
  static Path home() {
    return Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
  }

  public boolean isFolder() {
    return type == TarHeader.Type.FOLDER;
  }

  /** The same file as it is now; nothing if it has gone, or is no longer a file or link. */
  Optional<LocalFile> now() {
    try {
      return isFolder()
          ? Optional.of(this)
          : Optional.of(of(file, path)).filter(now -> now.type != null && !now.isFolder());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw Mistakes.asPluginException(e);
    }
  }

  boolean hasChanged() {
    return !now().equals(Optional.of(this));
  }

  /** What this folder holds, in an order that is the same on every machine. */
  public List<LocalFile> children() throws IOException {
    Map<String, LocalFile> found = new TreeMap<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(file)) {
      for (Path entry : entries) {
        String name = LocalNames.text(entry.getFileName());
        try {
          found.put(name, of(entry, path.isEmpty() ? name : path + "/" + name));
        } catch (NoSuchFileException e) {
          // An editor's temporary file, which has just gone.
        }
      }
    }
    return List.copyOf(found.values());
  }

  /** This and all that it holds, folders first, but for what cannot be copied. */
  List<LocalFile> withAllBelow() throws IOException {
    if (type == null) {
      Console.warn("left out \"" + path + "\", a socket, pipe or device");
      return List.of();
    }
    List<LocalFile> all = new ArrayList<>(List.of(this));
    for (LocalFile child : isFolder() ? children() : List.<LocalFile>of()) {
      all.addAll(child.withAllBelow());
    }
    return all;
  }

  /** As a copy describes it. */
  FileEntry entry() throws IOException {
    return new FileEntry(
        FileEntry.Type.valueOf(requireNonNull(type).name()),
        size + RawNames.encode(link()).length,
        modified.to(TimeUnit.SECONDS),
        path);
  }

  /** Reads so many bytes of a plain file into an array. */
  public void read(long offset, byte[] into, int at, int length) throws IOException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, NOFOLLOW_LINKS)) {
      ByteBuffer buffer = ByteBuffer.wrap(into, at, length);
      while (buffer.hasRemaining()) {
        if (channel.read(buffer, offset + buffer.position() - at) < 0) {
          throw new EOFException(file + " shrank while it was read: try again");
        }
      }
    }
  }

  String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** A link's text, or else empty. */
  String link() throws IOException {
    return type == TarHeader.Type.LINK ? LocalNames.text(Files.readSymbolicLink(file)) : "";
  }

  /** Without the time, so that equal folders have equal archives. */
  TarHeader header() throws IOException {
    return new TarHeader(requireNonNull(type), path, size, 0, link());
  }
}
