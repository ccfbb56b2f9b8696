package dev.slipway.site.gate;

import static dev.slipway.cli.files.Folders.bash;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.site.SiteFacts;
import dev.slipway.site.sessions.LoginAccess;
import dev.slipway.site.sessions.SnapshotStore;
import dev.slipway.transfer.Chunk;
import dev.slipway.transfer.ChunkList;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the real gate removes from a state directory, and when. */
class RetentionTest {
  private static final String NAMES =
      """
      hex=0123456789abcdef uuid=01234567-89ab-cdef-0123-456789abcdef
      run=lab.a.$hex long=$hex$hex$hex$hex
      make() { for file; do mkdir -p "$(dirname "$file")"; echo 1 >"$file"; done; }
      """;
  private static final String FILES = "find . -type f | sort";

  private LocalSite site;
  private GateNode node;
  private LoginAccess access;
  private SiteFacts facts;

  @BeforeEach
  void logIn(@TempDir Path home) throws IOException {
    site = new LocalSite(home);
    site.program("squeue", "true");
    node = site.node("init", Gate.PATIENCE, InstantSource.system());
    facts = node.probe(site.state().toString()).facts();
    access = new LoginAccess(new Gate(site, false, Gate.PATIENCE));
  }

  @AfterEach
  void logOut() {
    site.close();
  }

  /** Runs the script, gives all files that age, and sweeps. Returns the files that there were. */
  private String sweepAt(String script, String age) throws IOException {
    String before =
        bash(site.state(), NAMES + script + "\nfind . -exec touch -d '" + age + "' {} +\n" + FILES);
    node.sweepSources(facts, 7, Set.of());
    node.sweep(facts, 7);
    return before;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          builds/lab/$hex$hex/{used,1/out/file}     | 6 days ago | 8 days ago
          snapshots/$long.ranges                    | 6 days ago | 8 days ago
          snapshots/$uuid.{pack,index}              | 6 days ago | 8 days ago
          init/$hex/file                            | 6 days ago | 8 days ago
          {deleted,sources}/$run records/$run/start | 6 days ago | 8 days ago
          secrets/_stored/lab.$uuid                 | 8 days ago | 31 days ago
          {,init/$hex.}incoming.12/file             | 50 min ago | 2 hours ago
          snapshots/incoming.{12.34,$uuid}          | 50 min ago | 2 hours ago
          """)
  void eachThingIsKeptForItsTimeAndNoLonger(String files, String young, String old)
      throws IOException {
    String made = sweepAt("make " + files, young);
    assertThat(bash(site.state(), FILES)).isNotEmpty().isEqualTo(made);

    sweepAt("", old);
    assertThat(bash(site.state(), FILES)).isEmpty();
  }

  @Test
  void aBuildThatALiveJobNamesStaysHoweverOldItIs() throws IOException {
    sweepAt(
        """
        make builds/lab/${hex}{$hex,1111111111111111}/{used,1/out/file} secrets/$run/built.job
        chmod -R a-w builds/lab/*/1/out
        printf 'SLIPWAY_BUILD=%s\\0' "$PWD/builds/lab/$hex$hex/1/out" >secrets/$run/built.job
        """,
        "9 days ago");

    assertThat(bash(site.state(), "ls builds/lab; chmod -R u+w builds"))
        .isEqualTo("0123456789abcdef".repeat(2));
  }

  @Test
  void aUsersOwnFilesInFoldersOfTheSameNamesOutlastSweepsUploadsAndAPurge() throws IOException {
    String own =
        sweepAt(
            """
            make incoming.csv my-incoming.data/file init/weights-202401011200.pt deleted/notes records/notes
            make records/train/format sources/{paper.tex,frame_000000000001.png} secrets/notes spool/notes
            make snapshots/{model.index,objects.pack,ip.ranges,incoming.png} snapshots/$hex$hex${hex:8}/config
            make builds/gcc/release/used images/{incoming.jpg,tags/cats}
            """,
            "1 year ago");
    ChunkList any = new ChunkList(List.of(Chunk.of(new byte[1])));
    new SnapshotStore(access.files(), facts.stateDir(), any).close();
    bash(
        site.state(),
        NAMES
            + """
            make init/$hex/file builds/lab/$hex$hex/used snapshots/{$long.ranges,$uuid.pack,$uuid.index}
            make images/{,locks/,configs/}sha256-$long-x86_64.sif images/tags/$long records/$run/{format,start}
            """);

    access.purge(facts.stateDir());

    assertThat(bash(site.state(), FILES)).isEqualTo(own);
  }
}
