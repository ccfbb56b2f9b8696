package dev.slipway.site.sessions;

import static dev.slipway.cli.files.Folders.bash;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.run.JobDirectory;
import dev.slipway.shell.Shell;
import dev.slipway.site.Transport;
import dev.slipway.site.gate.Gate;
import dev.slipway.site.gate.LocalSite;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the real gate serves of a job that works in the account's home. */
class FolderTest {
  private static final int LARGE = 5 << 20;

  @TempDir Path root;
  @AutoClose LocalSite site;
  private Path home;
  private RemoteFiles files;
  private RemoteFiles.Fence job;
  private RemoteFiles.Fence account;

  @BeforeEach
  void logIn() throws IOException {
    home = root.resolve("home");
    site = new LocalSite(root.resolve("site"));
    site.prelude = "export SHELL=/bin/bash HOME=" + Shell.quote(home.toString()) + "; ";
    files = new RemoteFiles(new Gate(site, false, Gate.PATIENCE));
    job = RemoteFiles.Fence.workdir(new JobDirectory(home + "/state", "a.b"));
    account = RemoteFiles.Fence.home(home + "/state");
    bash(
        home,
        """
        mkdir -p .aws .work keys lab/{images,secrets} {state,other}/{spool,secrets/c.d,records/a.b,jobs/c.d}
        for file in .aws/credentials .netrc keys/token lab/{.gitignore,images/a,secrets/b} {state,other}/{secrets,jobs}/c.d/env; do
          echo text >$file
        done
        ln -s keys .keys; ln -s "$PWD" state/records/a.b/workdir
        """);
  }

  @ParameterizedTest
  @CsvSource({
    ".aws/credentials, hidden files, true",
    ".netrc, hidden files, true",
    "keys/token, hidden files, true",
    "state/jobs/c.d/env, other jobs, true",
    "other/jobs/c.d/env, other jobs, true",
    "state/secrets/c.d/env, never served, false",
    "other/secrets/c.d/env, never served, false"
  })
  void aJobsFilesIncludeNoStateDirectoryAndNoHiddenFileOfTheHome(
      String path, String why, boolean servedToTheAccount) throws IOException {
    assertThatThrownBy(() -> list(job, path, false)).hasMessageContaining(why);
    assertThatThrownBy(() -> files.read(job, path, 0, 9)).hasMessageContaining(why);
    assertThatThrownBy(() -> files.hold(job, path, "name")).hasMessageContaining(why);
    assertThatThrownBy(() -> files.bundle(job, ".", List.of(listed("lab/images/a"), listed(path))))
        .hasMessageContaining(why);
    assertThat(list(job, ".", false))
        .filteredOn(entry -> entry.startsWith("f"))
        .containsExactly("f lab/.gitignore", "f lab/images/a", "f lab/secrets/b");
    assertThat(list(account, ".", false).contains("f " + path)).isEqualTo(servedToTheAccount);
  }

  private static RemoteFiles.Entry listed(String path) {
    return new RemoteFiles.Entry('f', false, 5, 0, path, "");
  }

  @Test
  void smallFilesComeTogetherButForOneThatHasChangedSinceItWasListed() throws IOException {
    bash(
        home.resolve("out"),
        "mkdir sub; printf 1 >a; touch empty; printf 22 >'sub/&\nb'; echo >grows; truncate -s 1M large");
    Folder folder = new Folder(files, job, new Folder.Selection("out/*", true, false, false));
    bash(home, "echo more >>out/grows");

    Folder.Bundle bundle = folder.bundle(folder.entries());

    assertThat(bundle.entries()).isEqualTo(6);
    assertThat(bundle.contents()).containsOnlyKeys("out/a", "out/empty", "out/sub/&\nb");
    assertThat(bundle.contents().get("out/sub/&\nb")).asString().isEqualTo("22");
  }

  @ParameterizedTest
  @CsvSource({".work", "state/jobs/c.d"})
  void aWorkingDirectoryInsideSuchAPlaceIsServed(String workdir) throws IOException {
    bash(
        home, "echo >%1$s/env; ln -sfn \"$PWD/%1$s\" state/records/a.b/workdir".formatted(workdir));

    assertThat(list(job, ".", false)).containsExactly("d ", "f env");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ckpt/last   | f ckpt/last
          ckpt/latest | d ckpt/latest, f ckpt/latest/a
          ckpt/*      | f ckpt/7, f ckpt/last, l ckpt/latest ../lab/images/, l ckpt/out /etc/hosts
          ckpt        | d ckpt, f ckpt/7, l ckpt/last 7, l ckpt/latest ../lab/images/, l ckpt/out /etc/hosts
          """)
  void aLinkThatIsAskedForIsItsContentAndOneInAFolderItsText(String glob, String entries)
      throws IOException {
    bash(
        home.resolve("ckpt"),
        "echo >7; ln -s 7 last; ln -s ../lab/images/ latest; ln -s /etc/hosts out");

    assertThat(list(job, glob, true)).containsExactly(entries.split(", "));
    assertThatThrownBy(() -> list(job, "ckpt/out", true)).hasMessageContaining("leads out");
  }

  @ParameterizedTest
  @CsvSource({"3, 9", "3, " + LARGE, LARGE + ", 3", LARGE + ", " + LARGE})
  void aFileThatIsReplacedIsReadInOneWholeVersion(int listed, int opened) throws IOException {
    replace('a', listed);
    Folder folder = new Folder(files, job, new Folder.Selection("last", false, false, false));
    replace('b', opened);

    ByteArrayOutputStream read = new ByteArrayOutputStream();
    try (OpenFile file = folder.open(folder.entries().get(0))) {
      while (read.size() < file.entry().size()) {
        read.write(file.read(read.size()));
        replace('c', opened);
      }
    }

    assertThat(read.toByteArray()).hasSize(opened).containsOnly('b');
  }

  @ParameterizedTest
  @CsvSource({
    "echo more >>last, false, ",
    "true, true, ",
    "echo new 1<>last, false, rewritten while",
    "truncate -s 9 last, false, rewritten while",
    "cp last next; mv next last, true, changed while"
  })
  void readingGoesOnOnlyWhileTheVersionCanBeHad(String change, boolean gateEnds, String refusal)
      throws IOException {
    replace('a', LARGE);
    bash(home, "touch -d yesterday last");
    Folder folder = new Folder(files, job, new Folder.Selection("last", false, false, false));

    try (OpenFile file = folder.open(folder.entries().get(0))) {
      int offset = file.read(0).length;
      bash(home, change);
      if (gateEnds) {
        site.started.forEach(Transport.Command::close);
      }

      if (refusal == null) {
        assertThat(file.read(offset)).hasSize(offset).containsOnly('a');
      } else {
        assertThatThrownBy(() -> file.read(offset)).hasMessageContaining(refusal);
      }
    }
  }

  @Test
  void theAccountsPathsTakeTheVariablesOfItsProfile() throws IOException {
    bash(home, "echo 'echo Welcome; export SCRATCH=\"/fast disk\"' >.bash_profile");

    assertThat(files.expand(account, "$SCRATCH/d1")).isEqualTo("/fast disk/d1");
    assertThat(files.expand(job, "$SCRATCH/d1")).isEqualTo("$SCRATCH/d1");
    assertThatThrownBy(() -> files.expand(account, "$NOWHERE/d1"))
        .hasMessageContaining("$NOWHERE, which is not set");
  }

  private void replace(char filling, int size) throws IOException {
    bash(home, "head -c %d /dev/zero | tr '\\0' %c >next; mv next last".formatted(size, filling));
  }

  private List<String> list(RemoteFiles.Fence fence, String path, boolean glob) throws IOException {
    return new Folder(files, fence, new Folder.Selection(path, glob, false, false))
        .entries().stream()
            .map(
                one ->
                    one.type() + " " + one.path() + (one.link().isEmpty() ? "" : " " + one.link()))
            .toList();
  }
}
