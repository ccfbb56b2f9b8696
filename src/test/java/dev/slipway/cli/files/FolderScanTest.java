package dev.slipway.cli.files;

import static dev.slipway.cli.files.Folders.bash;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.transfer.Chunk;
import dev.slipway.transfer.TarHeader;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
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
          git init -q; echo '*.log' >.git/info/exclude                     | lab | b.py
          git init -q; echo '*.log' >.git/all; git config core.excludesFile "$PWD/.git/all" | lab | b.py
          git init -q; echo '*.log' >.git/info/exclude; echo '!b.*' >.gitignore | . | a.py data/x.csv lab/b.log lab/b.py
          git init -q; echo '*.LOG' >.gitignore; git config core.ignoreCase true | lab | b.py
          git init -q; echo '*.LOG' >.gitignore; git config core.ignoreCase false | lab | b.log b.py
          git init -q; git init -q lab; echo '*.log' >.gitignore; echo b.py >lab/.git/info/exclude | . | a.py data/x.csv lab/b.log
          git init -q; git init -q lab; git -C lab add b.log; echo 'b.*' >lab/.gitignore | . | a.log a.py data/x.csv lab/b.log
          git init -q; git init -q lab; echo lab >.gitignore               | .   | a.log a.py data/x.csv
          git init -q; touch lab/.env.{local,example}; git add lab/.env{,.example} | lab | .env.example b.log b.py
          cd lab; mkdir -p .ssh .docker env/conda-meta; touch .ssh/a .netrc .docker/{config.json,a} env/a | lab | .docker/a b.log b.py
          printf '# caf\\351\\n*.log' >.gitignore                            | .   | a.py data/x.csv lab/b.py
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

  @ParameterizedTest
  @CsvSource({
    ".gitignore, UTF-16, UTF-16",
    ".slipwayignore, UTF-16LE, UTF-16",
    ".slipwayignore, windows-1252, Windows-1252"
  })
  void anIgnoreFileInAnotherEncodingIsRefused(String name, String charset, String called)
      throws IOException {
    Files.writeString(root.resolve(name), "cl\u00e9s/\r\n", Charset.forName(charset));

    assertThatThrownBy(() -> scan(root, FolderLimits.DEFAULT))
        .hasMessageContainingAll(name + " is not UTF-8", called);
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void moreWarningsFromGitThanAPipeHoldsStopNothing() throws IOException {
    String commit =
        bash(
            root,
            """
            git init -q; echo a >a; git add a; git -c user.name=a -c user.email=a@b commit -qm a
            echo b >a; yes '* not$valid' | head -n 5000 >.gitattributes
            (($(git status 2>&1 >/dev/null | wc -c) > 100000)); git rev-parse HEAD
            """);
    ObjectNode job = Jobs.manifest();

    new GitState(root).annotate(job);

    assertThat(job.findPath(GitState.COMMIT).asText()).isEqualTo(commit);
  }

  @Test
  void aRelativeLinkThatLeavesTheFolderIsNamed() throws IOException {
    bash(root, "mkdir lab; ln -s ../common common; ln -s ../a lab/a; ln -s /scratch/data data");
    List<String> warnings = new ArrayList<>();

    FolderScan.of(root, FolderLimits.DEFAULT, warnings::add);

    assertThat(warnings)
        .singleElement()
        .asString()
        .contains("link common", "../common", "--source");
  }

  @ParameterizedTest
  @CsvSource({"echo epochs = 5000 >a", "echo >a", "rm a", "seq 99999 >>big", "seq 99 >big"})
  void aFileThatChangesAfterTheScanIsReadAgain(String change) throws IOException {
    Path folder = root.resolve("folder");
    bash(folder, "echo epochs = 5 >a; seq 99999 >big");
    List<LocalFile> scanned = scan(folder, FolderLimits.DEFAULT).kept();
    bash(folder, change);

    FolderArchive archive =
        FolderArchive.read(scanned, new ChunkCache(root.resolve("cache"), Instant.now()));

    assertThat(archive.list()).isEqualTo(Folders.chunks(folder));
  }

  @Test
  void aFileOfTerabytesIsRefusedByTheLimitOnChunks() {
    FileTime time = FileTime.fromMillis(0);
    LocalFile huge = new LocalFile(root, "huge", TarHeader.Type.FILE, 15L << 40, time, time);

    assertThatThrownBy(() -> ArchivePart.cut(List.of(huge)))
        .hasMessageContainingAll("huge", "200000 chunks");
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
    Chunk chunk = first.chunkOf(part).orElseThrow();
    first.save();
    bash(folder, "sleep 0.02; echo two >a; touch -d @1000 a");
    ChunkCache second = new ChunkCache(root.resolve("cache"), later);
    assertThat(second.chunkOf(part)).contains(chunk);
    assertThat(second.chunkOf(Folders.parts(folder).get(0))).get().isNotEqualTo(chunk);
  }

  private static FolderScan.Contents scan(Path folder, FolderLimits limits) throws IOException {
    return FolderScan.of(folder, limits, warning -> {});
  }
}
