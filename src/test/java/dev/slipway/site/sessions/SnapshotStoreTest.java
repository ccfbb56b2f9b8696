package dev.slipway.site.sessions;

import static dev.slipway.cli.files.Folders.bash;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.cli.files.ArchivePart;
import dev.slipway.cli.files.Folders;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.remote.SourceOrigin;
import dev.slipway.run.JobDirectory;
import dev.slipway.shell.Shell;
import dev.slipway.site.JobReply;
import dev.slipway.site.SiteFacts;
import dev.slipway.site.gate.Gate;
import dev.slipway.site.gate.GateNode;
import dev.slipway.site.gate.LocalSite;
import dev.slipway.transfer.Chunk;
import dev.slipway.transfer.ChunkList;
import dev.slipway.transfer.TarHeader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From a folder, through the real gate's store, to a run's source. */
class SnapshotStoreTest {
  private static final String COMMIT =
      "git add .; git -c user.name=a -c user.email=a@b commit -qm a;";

  @TempDir Path root;
  private Path folder;
  private LocalSite site;
  private GateNode node;
  private SiteFacts facts;
  private RemoteFiles files;

  @BeforeEach
  void logIn() throws IOException {
    folder = root.resolve("folder");
    site = new LocalSite(root.resolve("home"));
    node = site.node("init", Gate.PATIENCE, InstantSource.system());
    facts = node.probe(site.state().toString()).facts();
    files = new RemoteFiles(new Gate(site, false, Gate.PATIENCE));
  }

  @AfterEach
  void logOut() {
    site.close();
  }

  @Test
  void aRunGetsTheFolderAsItWasInFilesOfItsOwn() throws IOException {
    bash(
        folder,
        """
        long=$(printf 'd%.0s' {1..200}); mkdir -p empty $long/$long; echo deep >$long/$long/file
        echo a >$'caf\\xe9'; echo b >$'new\\nline \\xc3\\xa9'; echo c >./-run; chmod +x ./-run; : >nothing
        head -c 700001 /dev/urandom >big; cp big twin
        ln -s /scratch/data data; ln -s ../$long/$'\\xe9' up; ln -s empty/ slash
        """);
    String digest = upload();
    bash(root, "cp -a folder before; echo edited >folder/nothing");
    Path source = unpack("a", digest);
    bash(root, "diff -r --no-dereference before '" + source + "'");
    assertThat(bash(source, "find . -type f \\( -perm -100 -o -links +1 \\)")).isEqualTo("./-run");
    assertThat(site.state().resolve("snapshots").toFile().list()).hasSize(3);
  }

  @Test
  void anEditOrARenameSendsLittleAndAnUnchangedFolderNothing() throws IOException {
    bash(folder, "head -c 8M /dev/urandom | split -b 10k; head -c 4M /dev/urandom >big");
    upload();
    assertThat(lacking()).isEmpty();
    bash(folder, "echo more >>xkk; mv big large");
    assertThat(lacking().length).isBetween(1, 600_000);
    bash(root, "diff -r folder '" + unpack("a", upload()) + "'");
  }

  @Test
  void aBrokenUploadNamesNoSnapshotAndTheNextGoesOnFromIt() throws IOException {
    bash(folder, "head -c 10M /dev/urandom >big");
    ChunkList list = Folders.chunks(folder);
    byte[] all = lacking();
    try (SnapshotStore store = new SnapshotStore(files, facts.stateDir(), list)) {
      assertThatThrownBy(() -> store.fill(new ByteArrayInputStream(all, 0, 7 << 20)))
          .isInstanceOf(EOFException.class);
    }
    assertThat(problem("a", list.digest())).contains("is not on this cluster");
    assertThat(lacking().length).isBetween(3 << 20, 4 << 20);
    bash(root, "diff -r folder '" + unpack("a", upload()) + "'");
  }

  @Test
  void aChunkThatIsNotWhatItClaimsIsNotStored() throws IOException {
    bash(folder, "echo a >a");
    byte[] all = lacking();
    try (SnapshotStore store = new SnapshotStore(files, facts.stateDir(), Folders.chunks(folder))) {
      assertThatThrownBy(() -> store.fill(new ByteArrayInputStream(new byte[all.length])))
          .hasMessageContaining("hash");
    }
    assertThat(lacking()).isEqualTo(all);
  }

  @Test
  void anAlteredStoreGivesNoJobItsFilesAndHealsWithTheNextUpload() throws IOException {
    bash(folder, "echo honest >a");
    String digest = upload();
    bash(site.state(), "sed -i s/honest/forged/ snapshots/*.pack");
    assertThat(problem("a", digest)).contains("missing or altered");
    assertThat(unpack("a", upload()).resolve("a")).hasContent("honest");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../../../../../outside/file", "link/file", "OUTSIDE/file"})
  void noArchiveWritesOutsideItsRunsSource(String path) throws IOException {
    String outside = Files.createDirectory(root.resolve("outside")).toString();
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    archive.write(new TarHeader(TarHeader.Type.LINK, "link", 0, 0, outside).bytes());
    archive.write(
        new TarHeader(TarHeader.Type.FILE, path.replace("OUTSIDE", outside), 0, 0, "").bytes());
    ChunkList list = new ChunkList(List.of(Chunk.of(archive.toByteArray())));
    try (SnapshotStore store = new SnapshotStore(files, facts.stateDir(), list)) {
      store.fill(new ByteArrayInputStream(archive.toByteArray()));
    }
    problem("a", list.digest());
    assertThat(Path.of(outside)).isEmptyDirectory();
  }

  private String takeOver(String name, String earlier, String... live) throws IOException {
    JobReply reply =
        node.takeOver(run(name), new RemoteOperation.TakeOver(key(earlier), List.of(live)));
    return reply instanceof JobReply.Busy busy
        ? "busy: " + busy.why()
        : ((JobReply.Made) reply).error();
  }

  @Test
  void aRunThatContinuesGetsItsSourceOverWhatEarlierJobsWroteAndRetentionSparesTheChain()
      throws IOException {
    site.program("squeue", "true");
    bash(folder, "mkdir old; echo bug >train; echo a >old/gone; echo file >becomes; echo 1 >log");
    Path shared = unpack("a", upload());
    bash(shared, "echo weights >ckpt; echo 2 >log");
    bash(
        folder,
        "rm -r old becomes log; mkdir becomes; echo b >becomes/folder; echo fix >train; echo weights >ckpt");
    Path link = unpack("b", upload());
    assertThat(takeOver("b", "a", key("b"))).isNull();
    assertThat(takeOver("b", "a", key("b"))).isNull();
    assertThat(link.toRealPath()).isEqualTo(shared.toRealPath());
    assertThat(bash(shared, "grep -r . | sort").lines())
        .containsExactly("becomes/folder:b", "ckpt:weights", "log:2", "train:fix");

    bash(folder, "rm -r ckpt becomes; echo again >train");
    unpack("c", upload());
    assertThat(takeOver("c", "a", key("b")))
        .isEqualTo("busy: the run " + key("b") + " has the directory");
    assertThat(takeOver("c", "b")).isNull();
    assertThat(bash(shared, "grep -r . | sort").lines())
        .containsExactly("ckpt:weights", "log:2", "train:again");

    String expire = "mkdir -p records/" + key("c") + "; touch -d '9 days ago' deleted/%s";
    bash(site.state(), expire.formatted(key("{a,b}")));
    node.sweepSources(facts, 7, Set.of());
    assertThat(shared.toFile().list()).hasSize(3);
    bash(site.state(), expire.formatted(key("c")));
    node.sweepSources(facts, 7, Set.of());
    node.sweepSources(facts, 7, Set.of());
    assertThat(shared.toFile().list()).containsExactlyInAnyOrder("ckpt", "log");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true                                     | echo job >config      | other content for what that job wrote: config
          true                                     | ln -s /tmp lib        | other content for what that job wrote: lib
          true                                     | rm -r "$PWD"          | copy of its source is gone
          echo /state/records/KEY/batch            | true                  | busy: Slurm still has a job
          echo Socket timed out; false             | true                  | busy: Slurm cannot confirm
          """)
  void aDirectoryThatCannotBeHadIsLeftAsItIs(String squeue, String written, String answer)
      throws IOException {
    site.program("squeue", squeue.replace("KEY", key("a")));
    bash(folder, "echo old >config; echo old >train");
    Path shared = unpack("a", upload());
    bash(shared, written);
    bash(folder, "echo new >config; echo new >train; mkdir lib; echo new >lib/file");
    unpack("b", upload());
    assertThat(takeOver("b", "a")).contains(answer);
    assertThat(bash(site.state(), "grep -rl new jobs/" + key("a") + " || true")).isEmpty();
  }

  @Test
  void retentionTakesWhatNothingNamesAndLeavesWhatAJobWrote() throws IOException {
    bash(folder, "mkdir lab out; echo a >lab/a; echo b >b; ln -s b link");
    Path source = unpack("a", upload());
    bash(source, "echo B >b; echo result >out/c");
    bash(folder, "echo named >b");
    String named = upload();
    bash(folder, "echo running >b");
    String running = upload();
    unpack("b", running);
    bash(
        site.state(),
        "mkdir records/%s; touch deleted/%s; touch -d '9 days ago' deleted/* snapshots/*"
            .formatted(key("b"), key("a")));
    node.sweepSources(facts, 7, Set.of(named));
    assertThat(bash(source, "find . -mindepth 1 | sort").lines())
        .containsExactly("./b", "./out", "./out/c");
    assertThat(site.state().resolve("snapshots").toFile().list()).hasSizeLessThan(9);
    assertThat(unpack("c", named).resolve("b")).hasContent("named");
    assertThat(unpack("d", running).resolve("lab/a")).hasContent("a");
    bash(
        site.state(),
        "touch deleted/%s; touch -d '9 days ago' deleted/* snapshots/*".formatted(key("{b,c,d}")));
    node.sweepSources(facts, 7, Set.of());
    assertThat(bash(site.state(), "find snapshots sources jobs -mindepth 1 -maxdepth 1"))
        .isEqualTo("jobs/" + key("a"));
  }

  @Test
  void aRevisionIsPinnedToItsCommitAndOneThatIsMissingIsNamed() throws IOException {
    String first =
        bash(
            folder,
            "git init -q; echo 1 >a;"
                + COMMIT
                + "git tag v1; git rev-parse HEAD; echo 2 >a;"
                + COMMIT);
    for (String revision : List.of("v1", first, first.substring(0, 8))) {
      JobDirectory run = run(revision);
      assertThat(node.unpack(run, git(folder, revision)).record().source()).isEqualTo(first);
      assertThat(node.unpack(run, git(folder, "HEAD")).record().source()).isEqualTo(first);
      assertThat(bash(Path.of(run.source()), "ls -A; cat a")).isEqualTo("a\n1");
    }
    assertThat(node.unpack(run("a"), git(folder, "v9")).error()).endsWith("has no revision v9");
    assertThat(node.unpack(run("a"), git(root.resolve("none"), "v1")).error())
        .contains("cannot be fetched");
    bash(site.state(), "touch -d '9 days ago' deleted/" + key("v1"));
    node.sweepSources(facts, 7, Set.of());
    assertThat(Path.of(run("v1").path())).doesNotExist();
  }

  @Test
  void gitGetsItsCredentialsInFilesThatAreThenRemoved() throws IOException {
    bash(
        folder,
        "git init -q; echo 1 >a; git add .; git -c user.name=a -c user.email=a@b commit -qm a");
    String seen = Shell.quote(root.resolve("seen").toString());
    site.program(
        "ssh",
        """
        [[ $* == *' -G '* ]] && exit
        echo "$*" >>%1$s
        while (($# > 1)); do [[ $1 == -i ]] && cat "$2" >>%1$s; shift; done
        exec env -u GIT_DIR sh -c "$1"
        """
            .formatted(seen));
    // Asks git for a password as its https transport would, with the options of the fetch.
    site.program(
        "git",
        """
        for ((at = 1; at <= $#; at++)); do
          [[ ${!at} == fetch ]] && echo "$*" >>%1$s &&
            for host in host other; do echo url=https://$host | command -p git "${@:1:at-1}" credential fill >>%1$s; done
        done
        command -p git "$@"
        """
            .formatted(seen));
    SourceOrigin origin =
        new SourceOrigin.Commit(
            "ssh://git@host" + folder,
            "HEAD",
            "username=me\npassword=WORD\n",
            "KEY",
            "host ssh-ed25519 A");
    assertThat(node.unpack(run("a"), origin).error()).isNull();
    List<String> lines = Files.readAllLines(root.resolve("seen"));
    assertThat(lines).anyMatch(line -> line.contains("StrictHostKeyChecking=yes"));
    assertThat(lines)
        .filteredOn(line -> line.matches(".*(WORD|KEY).*"))
        .containsExactly("password=WORD", "KEY");
    assertThat(bash(site.state(), "grep -rl -e WORD -e KEY . || true")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"sha1", "sha256"})
  void aCommitComesWithItsSubmodulesInEitherHash(String hash) throws IOException {
    String init = "git init -q --object-format=" + hash + ";";
    bash(root.resolve("dep"), init + "echo inner >b;" + COMMIT);
    String commit =
        bash(
            folder,
            init
                + "git -c protocol.file.allow=always submodule -q add ../dep lib/dep;"
                + COMMIT
                + "git rev-parse HEAD");

    assertThat(node.unpack(run("a"), git(folder, "HEAD")).record().source()).isEqualTo(commit);
    assertThat(node.unpack(run("b"), git(folder, commit.substring(0, 9))).record().source())
        .isEqualTo(commit);
    assertThat(bash(Path.of(run("a").source()), "find . -name .git; cat lib/dep/b"))
        .isEqualTo("inner");

    bash(root, "rm -rf dep");
    assertThat(node.unpack(run("c"), git(folder, "HEAD")).error()).contains("submodule", "lib/dep");
  }

  @Test
  void aFileThatLfsDoesNotBringIsNamed() throws IOException {
    bash(
        folder,
        """
        git init -q; mkdir data; echo '*.bin filter=lfs' >.gitattributes
        printf '%s\\n' 'version https://git-lfs.github.com/spec/v1' oid\\ sha256:$(printf %064d 0) 'size 9' | tee data/w.bin >plain
        """
            + COMMIT);

    assertThat(node.unpack(run("a"), git(folder, "HEAD")).error())
        .contains("Git LFS")
        .endsWith(": data/w.bin");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          Connection reset by peer                                   |
          detected dubious ownership in repository at '/p/lab/.git'  | --add safe.directory '/p/lab/.git'
          Authentication failed                                      | cannot be fetched: fatal: Authentication failed
          """)
  void aFetchIsTriedAgainOnlyIfItsFailureMayPass(String complaint, String error)
      throws IOException {
    bash(folder, "git init -q; echo 1 >a;" + COMMIT);
    site.program(
        "git",
        """
        [[ $* == *' fetch '* ]] && mkdir "$0.failed" 2>/dev/null && echo "fatal: %s" >&2 && exit 128
        command -p git "$@"
        """
            .formatted(complaint));

    String problem = node.unpack(run("a"), git(folder, "HEAD")).error();

    assertThat(String.valueOf(problem)).endsWith(String.valueOf(error));
  }

  @Test
  void aSnapshotThatFillsTheDiskLeavesOnlyWhatOthersNameAndTheDiskIsNamed() throws IOException {
    bash(folder, "echo a >a");
    String named = upload();
    String before = bash(site.state(), "ls snapshots");
    bash(site.state(), "touch snapshots/" + UUID.randomUUID() + ".{pack,index}");
    bash(folder, "head -c 10M /dev/urandom >big");
    site.program("dd", "[[ $* == *' seek='[1-9]* ]] && set -- of=/dev/full; command -p dd \"$@\"");

    assertThatThrownBy(this::upload)
        .hasMessageContainingAll("no room for it in " + site.state(), "on the disk /");
    assertThat(bash(site.state(), "ls snapshots")).isEqualTo(before);

    site.program("tar", "cat >/dev/full");
    assertThat(problem("a", named)).contains("no room for it in " + site.state(), "on the disk /");
  }

  private static SourceOrigin git(Path repository, String revision) {
    return new SourceOrigin.Commit(repository.toString(), revision, "", "", "");
  }

  private static String key(String name) {
    return JobDirectory.key("default", name, "0123456789abcdef");
  }

  private JobDirectory run(String name) {
    return new JobDirectory(facts.stateDir(), key(name));
  }

  private String problem(String name, String digest) throws IOException {
    return node.unpack(run(name), new SourceOrigin.Snapshot(digest)).error();
  }

  private Path unpack(String name, String digest) throws IOException {
    assertThat(problem(name, digest)).isNull();
    return Path.of(run(name).source());
  }

  private byte[] lacking() throws IOException {
    List<ArchivePart> parts = Folders.parts(folder);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (SnapshotStore store = new SnapshotStore(files, facts.stateDir(), Folders.chunks(folder))) {
      for (int position : store.lacking().stream().toArray()) {
        bytes.write(parts.get(position).read());
      }
    }
    return bytes.toByteArray();
  }

  private String upload() throws IOException {
    ChunkList list = Folders.chunks(folder);
    try (SnapshotStore store = new SnapshotStore(files, facts.stateDir(), list)) {
      store.fill(new ByteArrayInputStream(lacking()));
    }
    return list.digest();
  }
}
