package dev.slipway.cli.files;

import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.terminal.Console;
import dev.slipway.transfer.Chunk;
import dev.slipway.transfer.ChunkList;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A folder's archive, cut and hashed. It holds one whole version of each file. */
record FolderArchive(List<ArchivePart> parts, ChunkList list) {
  private static final int ROUNDS = 10;

  /** Reads again what has changed since it was scanned, or while it was read. */
  static FolderArchive read(List<LocalFile> scanned, ChunkCache cache) throws IOException {
    List<LocalFile> files = scanned;
    for (int round = 1; ; round++) {
      List<ArchivePart> parts = ArchivePart.cut(files);
      Set<LocalFile> changed = new LinkedHashSet<>();
      List<Chunk> chunks = new ArrayList<>();
      for (ArchivePart part : parts) {
        if (chunks.size() % 256 == 0) {
          Console.progress("reading the folder: " + 100 * chunks.size() / parts.size() + "%");
        }
        cache.chunkOf(part).ifPresentOrElse(chunks::add, () -> changed.addAll(part.files()));
      }
      if (changed.isEmpty()) {
        return new FolderArchive(parts, new ChunkList(chunks));
      }
      if (round == ROUNDS) {
        throw new PluginException(
            changed.stream()
                    .filter(LocalFile::hasChanged)
                    .map(LocalFile::path)
                    .findFirst()
                    .orElse("a file")
                + " keeps changing while it is read: try again, or name it in .slipwayignore");
      }
      files = lookAgain(files, changed);
    }
  }

  private static List<LocalFile> lookAgain(List<LocalFile> files, Set<LocalFile> changed) {
    return files.stream()
        .flatMap(file -> changed.contains(file) ? file.now().stream() : Stream.of(file))
        .toList();
  }
}
