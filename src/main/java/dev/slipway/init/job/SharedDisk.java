package dev.slipway.init.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The real file system, mostly through {@code java.io}, which is quicker to start than NIO. */
public final class SharedDisk implements Disk {
  @Override
  public boolean exists(String path) {
    return new File(path).exists();
  }

  @Override
  public List<String> list(String directory) {
    return List.of(requireNonNullElse(new File(directory).list(), new String[0]));
  }

  /**
   * NFS forgets when the directory is read. Other caches keep a name until something tries to
   * create it: linking a directory does that, and always fails.
   */
  @Override
  public List<String> refresh(String directory, String prefix) {
    List<String> names = new ArrayList<>();
    for (String name : list(directory)) {
      if (name.startsWith(prefix)) {
        names.add(name);
        try {
          if (!exists(directory + "/" + name)) {
            link(directory, directory + "/" + name);
          }
        } catch (IOException expected) {
          // The attempt is what counts.
        }
      }
    }
    return names;
  }

  @Override
  public String read(String path, long from, int most) {
    if (!new File(path).isFile()) {
      return "";
    }
    try (RandomAccessFile file = new RandomAccessFile(path, "r")) {
      long length = file.length();
      long start = Math.max(from <= length ? from : 0, length - most);
      byte[] bytes = new byte[(int) (length - start)];
      file.seek(start);
      file.readFully(bytes);
      return new String(bytes, ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }

  @Override
  public String readPart(String path, long from, int most) throws IOException {
    if (!new File(path).isFile()) {
      return "";
    }
    try (RandomAccessFile file = new RandomAccessFile(path, "r")) {
      byte[] bytes = new byte[(int) Math.max(0, Math.min(file.length() - from, most))];
      file.seek(from);
      file.readFully(bytes);
      return new String(bytes, ISO_8859_1);
    }
  }

  @Override
  public long size(String path) {
    return new File(path).length();
  }

  @Override
  public long modified(String path) {
    return new File(path).lastModified() / 1000;
  }

  @Override
  public boolean isFolder(String path) {
    return Files.isDirectory(Path.of(path), LinkOption.NOFOLLOW_LINKS);
  }

  @Override
  public boolean isCopy(String path, String original) throws IOException {
    Path one = Path.of(path);
    Path other = Path.of(original);
    if (Files.isSymbolicLink(one) || Files.isSymbolicLink(other)) {
      return Files.isSymbolicLink(one)
          && Files.isSymbolicLink(other)
          && Files.readSymbolicLink(one).equals(Files.readSymbolicLink(other));
    }
    return Files.isRegularFile(one)
        && Files.isRegularFile(other)
        && modified(path) == modified(original)
        && Files.isExecutable(one) == Files.isExecutable(other)
        && Files.mismatch(one, other) < 0;
  }

  @Override
  public boolean isSame(String path, String other) {
    try {
      return exists(other) && Files.isSameFile(Path.of(path), Path.of(other));
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public void makeDirectories(String path) throws IOException {
    if (!new File(path).mkdirs() && !new File(path).isDirectory()) {
      throw new IOException(path + " cannot be made");
    }
  }

  @Override
  public boolean claimDirectory(String path) throws IOException {
    try {
      Files.createDirectory(Path.of(path));
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }

  @Override
  public void write(String path, long offset, String text) throws IOException {
    write(path, offset, text, "rw");
  }

  @Override
  public void writeDurably(String path, long offset, String text) throws IOException {
    write(path, offset, text, "rwd");
  }

  @Override
  public void copyTree(String from, String to) throws IOException {
    Path source = Path.of(from);
    try (Stream<Path> paths = Files.walk(source)) {
      for (Path path : paths.toList()) {
        Path copy = Path.of(to).resolve(source.relativize(path));
        Files.copy(path, copy, LinkOption.NOFOLLOW_LINKS, StandardCopyOption.COPY_ATTRIBUTES);
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private void write(String path, long offset, String text, String mode) throws IOException {
    if (exists(path) && !new File(path).isFile()) {
      throw new IOException(path + " is not a file");
    }
    try (RandomAccessFile file = new RandomAccessFile(path, mode)) {
      file.seek(offset);
      file.write(text.getBytes(ISO_8859_1));
    }
  }

  @Override
  public void link(String existing, String link) throws IOException {
    Files.createLink(Path.of(link), Path.of(existing));
  }

  @Override
  public void symlink(String target, String link) throws IOException {
    Files.createSymbolicLink(Path.of(link), Path.of(target));
  }

  @Override
  public void rename(String from, String to) throws IOException {
    if (!new File(from).renameTo(new File(to))) {
      throw new IOException(from + " cannot be renamed");
    }
  }

  @Override
  public void remove(String path) throws IOException {
    if (isFolder(path)) {
      for (String name : list(path)) {
        remove(path + "/" + name);
      }
    }
    Files.deleteIfExists(Path.of(path));
  }
}
