package dev.slipway.site.sessions;

import static dev.slipway.cli.files.Folders.bash;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.slipway.run.JobDirectory;
import dev.slipway.shell.Shell;
import dev.slipway.site.gate.Gate;
import dev.slipway.site.gate.LocalSite;
import dev.slipway.transfer.TarHeader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IncomingFilesTest {
  private static final String TREE = "find . -mindepth 1 ! -path './init*' ! -name sbatch | sort";

  @TempDir Path home;
  private LoginAccess login;
  private Map<String, RemoteFiles.Fence> fences;

  @BeforeEach
  void logIn() throws IOException {
    LocalSite site = new LocalSite(home);
    site.prelude = "export HOME=" + Shell.quote(home.toString()) + "; ";
    login = new LoginAccess(new Gate(site, false, Gate.PATIENCE));
    bash(
        home,
        """
        mkdir -p .ssh outside state/{records/a.b,snapshots,jobs} other/{spool,secrets} work/old/sub work/linked
        ln -s "$PWD/work" state/records/a.b/workdir; ln -s ../outside work/out; ln -s ../../outside work/linked/sub
        echo kept >work/old/kept; echo old >work/old/sub/file; ln -s ../outside/file work/pointer
        """);
    String state = home + "/state";
    fences =
        Map.of(
            "job",
            RemoteFiles.Fence.workdir(new JobDirectory(state, "a.b")),
            "home",
            RemoteFiles.Fence.home(state));
  }

  @ParameterizedTest
  @CsvSource({
    "job, new/er, name, work/new/er",
    "job, new/, name, work/new/name",
    "job, ., old, work/old",
    "home, work/old, '', work/old"
  })
  void aFolderLandsAsWithCpAndKeepsWhatIsThere(String area, String path, String name, String lands)
      throws IOException {
    send(area, path, name, "sub");
    assertThat(home.resolve(lands + "/sub/file")).hasContent("new");
    assertThat(home.resolve("work/old/kept")).hasContent("kept");
    await().until(() -> !bash(home, TREE).contains(".slipway-"));
  }

  @ParameterizedTest
  @CsvSource({
    "job, out/, work/out",
    "job, linked, work/linked",
    "home, work/pointer, work/pointer"
  })
  void removingTakesALinkAndNotWhatItLeadsTo(String area, String path, String gone)
      throws IOException {
    bash(home, "echo kept >outside/file");
    login.remove(fences.get(area), List.of(path), true);
    assertThat(bash(home, TREE)).doesNotContain(gone);
    assertThat(home.resolve("outside/file")).hasContent("kept");
  }

  @ParameterizedTest
  @CsvSource({
    "job, ., true, by its own name",
    "job, ../work, true, the working directory",
    "job, ../outside, true, leads out",
    "job, out/file, true, leads out",
    "job, old, false, add -r",
    "job, nothing, true, no such file",
    "home, $HOME, true, the home",
    "home, $HOME/../, true, by its own name",
    "home, /, true, by its own name",
    "home, .ssh, true, ~/.ssh",
    "home, state, true, state directory",
    "home, state/jobs, true, state directory",
    "home, state/records/a.b, true, own records",
    "home, other, true, state directory"
  })
  void whatMayNotBeRemovedLeavesAllAsItWas(String area, String path, boolean recursive, String why)
      throws IOException {
    String before = bash(home, TREE);
    List<String> paths = List.of(home + "/work/old/kept", path.replace("$HOME", home.toString()));
    assertThatThrownBy(() -> login.remove(fences.get(area), paths, recursive))
        .hasMessageContaining(why);
    assertThat(bash(home, TREE)).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({
    "job, ../outside, name, sub, leads out",
    "job, out, name, sub, leads out",
    "job, pointer, name, sub, through the link",
    "job, ., out, sub, through the link",
    "job, ., linked, sub, through the link",
    "job, ., .., sub, not a file's name",
    "job, ., old, ../../../outside, leads out",
    "job, ., old, kept, in the way",
    "home, .ssh, name, sub, no upload",
    "home, ., '', .ssh, no upload",
    "home, state, '', records, no upload",
    "home, other, '', secrets, no upload",
    "home, state/snapshots/a, name, sub, no upload"
  })
  void nothingIsWrittenOutsideTheTargetOrAmongTheRecords(
      String area, String path, String name, String inner, String why) throws IOException {
    String before = bash(home, TREE);
    assertThatThrownBy(() -> send(area, path, name, inner)).hasMessageContaining(why);
    await().ignoreExceptions().untilAsserted(() -> assertThat(bash(home, TREE)).isEqualTo(before));
  }

  @Test
  void linksLandAsTheirTextInPlaceOfFilesAndLinks() throws IOException {
    try (IncomingFiles files = new IncomingFiles(login, fences.get("job"), ".", "")) {
      files.begin(TarHeader.Type.FOLDER, "", 0, 0);
      files.link("out", "old/", 0);
      files.link("old/kept", "/nowhere", 0);
      files.link("new/up", "../../outside", 0);
      files.finish();
    }

    assertThat(bash(home, "cd work; readlink out old/kept new/up").lines())
        .containsExactly("old/", "/nowhere", "../../outside");
    assertThat(home.resolve("outside")).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({"old, other, in the way", "new, new/file, Not a directory"})
  void anUploadsOwnLinkIsNeverFollowed(String link, String file, String why) throws IOException {
    bash(home, "echo mine >outside/mine");
    String before = bash(home, TREE);

    try (IncomingFiles files = new IncomingFiles(login, fences.get("job"), ".", "")) {
      files.link(link, home + "/outside", 0);
      files.begin(TarHeader.Type.FILE, file, 0, 0);
      assertThatThrownBy(files::finish).hasMessageContaining(why);
    }

    await().ignoreExceptions().untilAsserted(() -> assertThat(bash(home, TREE)).isEqualTo(before));
  }

  @Test
  void anUploadThatBreaksOffBetweenFilesLeavesNothing() throws IOException {
    String before = bash(home, TREE);
    try (IncomingFiles files = new IncomingFiles(login, fences.get("job"), "new", "")) {
      files.begin(TarHeader.Type.FILE, "", 1 << 20, 0);
      files.write(new byte[1 << 20]);
    }
    await().untilAsserted(() -> assertThat(bash(home, TREE)).isEqualTo(before));
  }

  @ParameterizedTest
  @ValueSource(strings = {".ssh", "state/records", "state/snapshots"})
  void theAccountsFilesAreReadWithoutItsKeysAndRecords(String path) throws IOException {
    assertThatThrownBy(() -> list(path)).hasMessageContaining("served");
    assertThat(list(".")).contains("work/old/kept").noneMatch(found -> found.startsWith(path));
  }

  private List<String> list(String path) throws IOException {
    return new Folder(
            login.files(), fences.get("home"), new Folder.Selection(path, false, false, false))
        .entries().stream().map(RemoteFiles.Entry::path).toList();
  }

  private void send(String area, String path, String name, String inner) throws IOException {
    try (IncomingFiles files = new IncomingFiles(login, fences.get(area), path, name)) {
      files.begin(TarHeader.Type.FOLDER, "", 0, 0);
      files.begin(TarHeader.Type.FOLDER, inner, 0, 0);
      files.begin(TarHeader.Type.FILE, inner + "/file", 3, 0);
      files.write("new".getBytes(UTF_8));
      files.finish();
    }
  }
}
