package dev.slipway.cli.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.transfer.Chunk;
import dev.slipway.transfer.ChunkList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Makes and reads folders for tests, with the real programs. */
public final class Folders {
  private Folders() {}

  /** Runs bash in a folder, which is made if need be, and returns its output. */
  public static String bash(Path folder, String script) throws IOException {
    Process bash =
        new ProcessBuilder("bash", "-ec", script)
            .directory(Files.createDirectories(folder).toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(bash.getInputStream().readAllBytes(), ISO_8859_1);
    assertThat(bash.onExit().join().exitValue()).as(output).isZero();
    return output.strip();
  }

  public static List<ArchivePart> parts(Path folder) throws IOException {
    return ArchivePart.cut(FolderScan.of(folder, FolderLimits.DEFAULT, warning -> {}).kept());
  }

  public static ChunkList chunks(Path folder) throws IOException {
    List<Chunk> chunks = new ArrayList<>();
    for (ArchivePart part : parts(folder)) {
      chunks.add(Chunk.of(part.read()));
    }
    return new ChunkList(chunks);
  }
}
