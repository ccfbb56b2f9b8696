package dev.slipway.cli.files;

import static dev.slipway.cli.files.Folders.bash;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.transfer.Chunk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FolderScanTest {
  private static final String FILES =
      "mkdir -p data lab/venv; touch a.py a.log data/x.csv lab/b.py lab/b.log lab/.env lab/venv/pyvenv.cfg;";

  @TempDir Path root;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true                                                             | .   | a.log a.py data/x.csv lab/b.log lab/b.py
          printf '*.log\\r\\n/data/\\n' >.gitignore                          | .   | a.py lab/b.py
          echo '*.log' >.gitignore; echo '!b.log' >lab/.gitignore          | .   | a.py data/x.csv lab/b.log lab/b.py
          echo '*.log' >.gitignore                                         | lab | b.log b.py
          git init -q; echo 'lab/*.log' >.gitignore                        | lab | b.py
          git init -q; git add a.log lab/b.py; printf '*.log\\nlab' >.gitignore | . | a.log a.py data/x.csv lab/b.py
          printf 'data/\\nlab\\n*.log' >.gitignore; echo '!data/' >.slipwayignore | . | a.py data/x.csv
          git init -q; git add .; printf 'data\\n*.log' >.slipwayignore     | .   | a.py lab/b.py
          printf '!venv\\n!.env\\n*.log\\n[' >lab/.slipwayignore             | lab | .env b.py venv/pyvenv.cfg
          ln -s ../data lab/data; mkfifo lab/pipe                          | lab | b.log b.py data
          """)
  void theIgnoreFilesAndGitDecideWhatIsSent(String setup, String folder, String sent)
      throws IOException {
    bash(root, FILES + setup);
    assertThat(scan(root.resolve(folder), FolderLimits.DEFAULT).kept())
        .filteredOn(file -> !file.isFolder() && !file.path().endsWith("ignore"))
        .map(LocalFile::path)
        .containsExactly(sent.split(" "));
  }

  @Test
  void allThatIsLeftOutIsNamedWithItsReason() throws IOException {
    bash(root, FILES + "echo data >.gitignore; echo a.log >.slipwayignore");
    assertThat(scan(root, FolderLimits.DEFAULT).leftOut())
        .isEqualTo(
            Map.of(
                "by .gitignore", List.of("data/"),
                "by .slipwayignore", List.of("a.log"),
                "as a virtual environment", List.of("lab/venv/"),
                "as it may hold secrets", List.of("lab/.env")));
  }

  @Test
  void aFolderPastALimitIsRefusedWithItsLargestPartsAndTheFlag() throws IOException {
    bash(root, FILES + "truncate -s 3000000000 data/x.csv; truncate -s 5000 a.py");
    assertThatThrownBy(() -> scan(root, FolderLimits.DEFAULT))
        .hasMessageContainingAll(
            "3 GB, over the limit of 2 GB", "data/ (3 GB), a.py (5 kB)", "--max-size");
    assertThatThrownBy(() -> scan(root, new FolderLimits(Amounts.parseBytes("3GiB"), 4)))
        .hasMessageContainingAll(
            "5 files, over the limit of 4 files", "lab/ (2 files)", "--max-files");
  }

  @ParameterizedTest
  @CsvSource({
    "touch -d yesterday a.py, true",
    "chmod 600 a.py, true",
    "chmod +x a.py, false",
    "echo >a.py, false",
    "mv a.py b.py, false",
    "mkdir empty, false",
    "ln -sfn other link, false"
  })
  void theDigestChangesOnlyWithWhatAJobWouldSee(String change, boolean same) throws IOException {
    bash(root.resolve("one"), FILES + "ln -s data link");
    bash(root.resolve("two"), FILES + "ln -s data link;" + change);
    String digest = Folders.chunks(root.resolve("one")).digest();
    assertThat(Folders.chunks(root.resolve("two")).digest().equals(digest)).isEqualTo(same);
  }

  @Test
  void theCacheSparesReadingButNotesAnEditThatKeepsSizeAndTime() throws IOException {
    Path folder = root.resolve("folder");
    Instant later = Instant.now().plusSeconds(60);
    bash(folder, "echo one >a; touch -d @1000 a");
    ArchivePart part = Folders.parts(folder).get(0);
    ChunkCache first = new ChunkCache(root.resolve("cache"), later);
    Chunk chunk = first.chunkOf(part);
    first.save();
    bash(folder, "sleep 0.02; echo two >a; touch -d @1000 a");
    ChunkCache second = new ChunkCache(root.resolve("cache"), later);
    assertThat(second.chunkOf(part)).isEqualTo(chunk);
    assertThat(second.chunkOf(Folders.parts(folder).get(0))).isNotEqualTo(chunk);
  }

  private static FolderScan.Contents scan(Path folder, FolderLimits limits) throws IOException {
    return FolderScan.of(folder, limits, warning -> {});
  }
}
