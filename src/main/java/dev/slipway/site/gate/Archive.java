package dev.slipway.site.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.site.LoginNode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/**
 * A tar archive on its way to the login node. Its files have the present time, since sites purge by
 * age.
 */
final class Archive implements AutoCloseable {
  private final TarArchiveOutputStream tar;

  Archive(OutputStream out) {
    tar = new TarArchiveOutputStream(out, UTF_8.name());
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
    tar.setAddPaxHeadersForNonAsciiNames(true);
  }

  /** Writes the runs as they are to lie in the state directory. */
  static void of(List<LoginNode.NewRun> runs, OutputStream out) throws IOException {
    try (Archive archive = new Archive(out)) {
      for (LoginNode.NewRun run : runs) {
        String key = run.directory().key();
        archive.add("jobs/" + key + "/", new byte[0], 0700);
        for (Map.Entry<String, byte[]> file : run.files().records().entrySet()) {
          int mode = file.getKey().equals("script") ? 0700 : 0600;
          archive.add("records/" + key + "/" + file.getKey(), file.getValue(), mode);
        }
        for (Map.Entry<String, byte[]> file : run.files().secrets().entrySet()) {
          archive.add("secrets/" + key + "/" + file.getKey(), file.getValue(), 0600);
        }
      }
    }
  }

  void add(String name, byte[] content, int mode) throws IOException {
    TarArchiveEntry entry = new TarArchiveEntry(name);
    entry.setSize(content.length);
    entry.setMode(mode);

    tar.putArchiveEntry(entry);
    tar.write(content);
    tar.closeArchiveEntry();
  }

  void add(String name, Path file) throws IOException {
    TarArchiveEntry entry = new TarArchiveEntry(name);
    entry.setSize(Files.size(file));
    entry.setMode(Files.isExecutable(file) ? 0755 : 0644);

    tar.putArchiveEntry(entry);
    Files.copy(file, tar);
    tar.closeArchiveEntry();
  }

  @Override
  public void close() throws IOException {
    tar.finish();
  }
}
