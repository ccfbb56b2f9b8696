package dev.slipway.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.cli.ScriptedServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plugin as a process, against a server that cuts it off at chosen points. */
class InterruptedTransferTest {
  @TempDir Path home;
  @AutoClose ScriptedServer server;

  @BeforeEach
  void makeServer() {
    server = new ScriptedServer(home);
  }

  @Test
  void aCopyRenewsItsTokenOnA401AndGoesOnFromWhereItWas() throws Exception {
    server.serve("ENTRY FILE 6 7 ,DATA abc", "401", "DATA def,EXIT 0");
    assertThat(server.plugin("cp", "a:model", "model").waitFor()).isZero();
    assertThat(home.resolve("work/model")).hasContent("abcdef");
    assertThat(server.queries.get(2)).contains("from=3 FILE 6 7 ");
    assertThat(Files.readAllLines(home.resolve("logins"))).hasSize(2);
  }

  @Test
  void aFileIsPrintedOnceThoughTheConnectionDrops() throws Exception {
    server.serve("TOTAL 6,ENTRY FILE 6 7 ,DATA abc", "DATA def,EXIT 0");

    Process copy = server.plugin("cp", "a:model", "-");

    assertThat(copy.getInputStream()).hasContent("abcdef");
    assertThat(copy.waitFor()).isZero();
    assertThat(server.queries.get(1)).contains("from=3 FILE 6 7 ");
    assertThat(home.resolve("work")).isEmptyDirectory();
  }

  @Test
  void aSignalLeavesNoPartOfAFile() throws Exception {
    server.serve("ENTRY FILE 6 7 ,DATA abc,STALL");
    Process copy = server.plugin("cp", "a:model", "model");
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> home.resolve("work").toFile().list().length == 1);
    copy.toHandle().destroy();
    copy.waitFor();
    assertThat(home.resolve("work")).isEmptyDirectory();
  }

  @Test
  void runLosesAndRepeatsNoOutputAndFetchesOverNoEdit() throws Exception {
    String job =
        "{\"metadata\": {\"name\": \"a\"}, \"status\": {\"phase\": \"Succeeded\", \"jobId\": \"7\"}, \"spec\": {\"workingDir\": \"$SCRATCH\"}}";
    server.serve(
        job,
        "DATA one\ntw,POSITION 6 rank-0.log,DATA o\n",
        "EDIT,DATA o\n,POSITION 8 rank-0.log,STDERR srun\n,POSITION 5 slurm.log,EXIT 0",
        job,
        "ENTRY FILE 3 7 edited,DATA job,ENTRY FILE 3 7 out/made,DATA job,EXIT 0");
    Process run = server.plugin("run", "--no-source", "--fetch", "**", "--", "true");
    assertThat(run.getInputStream()).hasBinaryContent("one\ntwo\n".getBytes(UTF_8));
    assertThat(new String(run.getErrorStream().readAllBytes(), UTF_8))
        .contains("srun\n", "edited here meanwhile");
    assertThat(server.queries.get(2)).contains("from=6 rank-0.log", "openLine=rank-0.log");
    assertThat(home.resolve("work/edited")).hasContent("mine");
    assertThat(home.resolve("work/out/made")).hasContent("job");
  }
}
