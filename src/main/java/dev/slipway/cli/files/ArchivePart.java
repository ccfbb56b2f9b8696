package dev.slipway.cli.files;

import dev.slipway.cli.kube.PluginException;
import dev.slipway.transfer.ChunkList;
import dev.slipway.transfer.TarHeader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The recipe for one chunk of a folder's archive. Where the archive is cut depends on each file's
 * own name and size alone, so an edit changes the chunk that it falls in and leaves the others.
 */
public sealed interface ArchivePart {
  /** The mean size of a chunk of small files. A file of this size has chunks of its own. */
  int SMALL = 1 << 16;

  int SLICE = 1 << 18;

  List<LocalFile> files();

  byte[] read() throws IOException;

  default boolean hasChanged() {
    return files().stream().anyMatch(LocalFile::hasChanged);
  }

  /**
   * Whole small members. The last may be a large file's header, so that renaming it sends no
   * content.
   */
  record Members(List<LocalFile> files) implements ArchivePart {
    @Override
    public byte[] read() throws IOException {
      ByteArrayOutputStream out = new ByteArrayOutputStream(SMALL);
      for (LocalFile file : files) {
        out.writeBytes(file.header().bytes());
        if (file.size() > 0 && file.size() < SMALL) {
          out.writeBytes(new Slice(file, 0).read());
        }
      }
      return out.toByteArray();
    }
  }

  /** Content of a file, from an offset. */
  record Slice(LocalFile file, long offset) implements ArchivePart {
    @Override
    public List<LocalFile> files() {
      return List.of(file);
    }

    @Override
    public byte[] read() throws IOException {
      int length = (int) Math.min(SLICE, file.size() - offset);
      byte[] bytes = new byte[length + TarHeader.padding(length)];
      file.read(offset, bytes, 0, length);
      return bytes;
    }
  }

  /** The two empty blocks that end an archive. */
  record End() implements ArchivePart {
    @Override
    public List<LocalFile> files() {
      return List.of();
    }

    @Override
    public byte[] read() {
      return new byte[2 * TarHeader.BLOCK];
    }
  }

  static List<ArchivePart> cut(List<LocalFile> files) {
    List<ArchivePart> parts = new ArrayList<>();
    int first = 0;
    long filled = 0;
    for (int i = 0; i < files.size(); i++) {
      LocalFile file = files.get(i);
      // A link's text is not read yet, and may have 4 kB.
      long weight =
          file.size()
              + 3L * file.path().length()
              + TarHeader.BLOCK * (file.type() == TarHeader.Type.LINK ? 12L : 2L);
      filled += weight;
      int lot = (file.path().hashCode() * 0x9E3779B1) >>> 16;
      if (lot < weight || filled >= SLICE || i == files.size() - 1) {
        parts.add(new Members(files.subList(first, i + 1)));
        first = i + 1;
        filled = 0;
      }
      if (parts.size() + file.size() / SLICE + 1 >= ChunkList.MOST) {
        throw new PluginException(
            "the folder is too large for a snapshot, whose %d chunks end at %s: send data with cp"
                .formatted(ChunkList.MOST, file.path()));
      }
      for (long offset = 0; file.size() >= SMALL && offset < file.size(); offset += SLICE) {
        parts.add(new Slice(file, offset));
      }
    }
    parts.add(new End());
    return parts;
  }
}
