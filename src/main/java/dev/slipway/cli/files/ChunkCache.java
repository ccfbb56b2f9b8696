package dev.slipway.cli.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.slipway.transfer.Chunk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * The chunks of a folder's last snapshot, by the names, sizes and times of their files. As with
 * git's index, what has not changed is not read again.
 */
public final class ChunkCache {
  /** A file system's clock may tick so slowly, and a second edit within a tick would not show. */
  private static final Duration TICK = Duration.ofSeconds(2);

  private final Path file;
  private final FileTime settled;
  private final Map<String, Chunk> known = new HashMap<>();
  private final Map<String, Chunk> next = new HashMap<>();

  /**
   * Loads what a file holds, if it is there and whole. The folder was scanned after {@code began}.
   */
  public ChunkCache(Path file, Instant began) {
    this.file = file;
    this.settled = FileTime.from(began.minus(TICK));
    try {
      String[] sumAndLines = Files.readString(file, ISO_8859_1).split("\n", 2);
      if (sumAndLines.length == 2 && sumAndLines[0].equals(checksum(sumAndLines[1]))) {
        for (String line : sumAndLines[1].lines().toList()) {
          String[] fields = line.split(" ", 3);
          known.put(fields[0], new Chunk(fields[1], Integer.parseInt(fields[2])));
        }
      }
    } catch (IOException e) {
      // Every file is read.
    }
  }

  /** Where a folder's cache is kept. */
  public static Path fileFor(Path folder) throws IOException {
    String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    return Path.of(
            cache.isEmpty() ? LocalFile.home() + "/.cache" : cache, "kubectl-slurm", "folders")
        .resolve(checksum(folder.toRealPath().toString()));
  }

  /** Nothing if one of its files is no longer as it was scanned. */
  public Optional<Chunk> chunkOf(ArchivePart part) throws IOException {
    StringBuilder stamps = new StringBuilder();
    stamps.append(part instanceof ArchivePart.Slice slice ? slice.offset() : -1);
    boolean trusted = true;
    for (LocalFile each : part.files()) {
      stamps.append('\0').append(each.path()).append('\0').append(each.type());
      if (!each.isFolder()) {
        stamps.append(each.size()).append(' ').append(each.modified().to(TimeUnit.NANOSECONDS));
        stamps.append(' ').append(each.changed().to(TimeUnit.NANOSECONDS));
        trusted &= each.changed().compareTo(settled) < 0;
      }
    }
    String key = checksum(stamps.toString());
    Optional<Chunk> chunk = known.containsKey(key) ? Optional.of(known.get(key)) : read(part);
    if (chunk.isPresent()) {
      known.put(key, chunk.get());
      if (trusted) {
        next.put(key, chunk.get());
      }
    }
    return chunk;
  }

  private static Optional<Chunk> read(ArchivePart part) throws IOException {
    try {
      Chunk chunk = Chunk.of(part.read());
      return part.hasChanged() ? Optional.empty() : Optional.of(chunk);
    } catch (IOException e) {
      if (part.hasChanged()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Keeps the chunks that were asked for, and forgets the rest. */
  public void save() {
    StringBuilder lines = new StringBuilder();
    next.forEach(
        (key, chunk) -> lines.append(key + " " + chunk.hash() + " " + chunk.length() + "\n"));
    try {
      Files.createDirectories(requireNonNull(file.getParent()));
      Files.writeString(file, checksum(lines.toString()) + "\n" + lines, ISO_8859_1);
    } catch (IOException e) {
      // A home that cannot be written to costs only time.
    }
  }

  private static String checksum(String text) {
    return Chunk.sha256(text.getBytes(UTF_8));
  }
}
