package dev.slipway.site.sessions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.run.JobDirectory;
import dev.slipway.site.LocalTransport;
import dev.slipway.site.gate.Gate;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The reader and its script, over real files. */
class LogReaderTest {
  private static final LogChoice ALL = new LogChoice(null, null, null, null, null, null);

  private final RemoteFiles files =
      new RemoteFiles(new Gate(new LocalTransport(), false, Gate.PATIENCE));
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  @TempDir Path state;

  @Test
  void unfinishedLinesWaitForTheirEndAndNeverMix() throws IOException {
    LogReader reader = reader(ALL);
    append("attempt-0/rank-0.log", "one\ntw");
    append("attempt-0/rank-10.log", "ten\n");
    append("attempt-0/rank-2.log", "other\n");
    reader.pass(files, false);
    append("attempt-0/rank-0.log", "o\nstalled");
    reader.pass(files, false);
    reader.pass(files, false);
    append("slurm.log", "srun: gone\n");
    reader.pass(files, true);
    assertThat(out.toString(UTF_8))
        .isEqualTo(
            "[rank 0] one\n[rank 2] other\n[rank 10] ten\n[rank 0] two\n[rank 0] stalled\n[slurm] srun: gone\n");
  }

  @Test
  void aFollowerGetsTheWorkloadsBytesAloneAndGoesOnFromItsOwnPlace() throws IOException {
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    Map<String, Long> offsets = new HashMap<>();
    LogResumption follower = new LogResumption(offsets, null, true, messages, offsets::put);
    append("slurm.log", "srun: late\n");
    for (String text : List.of("slipway-init: rank 0\none\r", "two")) {
      append("attempt-0/rank-0.log", text);
      LogReader reader = reader(ALL);
      reader.resume(follower);
      reader.pass(files, true);
    }
    assertThat(out.toString(UTF_8)).isEqualTo("one\rtwo");
    assertThat(messages.toString(UTF_8)).isEqualTo("slipway-init: rank 0\n[slurm] srun: late\n");
  }

  @Test
  void filesThatWereEmptiedAreReadAgain() throws IOException {
    LogReader reader = reader(new LogChoice(0, null, null, null, null, null));
    append("attempt-0/rank-0.log", "a long first life\n");
    reader.pass(files, false);
    Files.writeString(Path.of(job().logs(), "attempt-0/rank-0.log"), "second\n");
    reader.pass(files, true);
    assertThat(out.toString(UTF_8)).isEqualTo("a long first life\nsecond\n");
  }

  @Test
  void tailsAreThoseOfTheProgramTail() throws Exception {
    Random random = new Random(5);
    Path log = Path.of(job().logs(), "attempt-0/rank-0.log");
    for (int i = 0; i < 25; i++) {
      append(
          "attempt-0/rank-0.log",
          "x".repeat(random.nextInt(3) * random.nextInt(70_000)) + "\n".repeat(random.nextInt(3)));
      int count = random.nextInt(12);
      out.reset();
      reader(new LogChoice(0, null, null, null, count, null)).pass(files, true);
      Process tail = new ProcessBuilder("tail", "-n", "" + count, log.toString()).start();
      assertThat(out.toByteArray()).isEqualTo(tail.getInputStream().readAllBytes());
    }
  }

  @Test
  void scriptOutputThatLeadsToSecretsIsRefused() throws IOException {
    Path secret = Files.createDirectories(Path.of(job().secrets())).resolve("env");
    Path output =
        Files.createSymbolicLink(state.resolve("out.txt"), Files.writeString(secret, "A=b"));
    Path attempt = Files.createDirectories(Path.of(job().records(), "attempts/job.0"));
    Files.writeString(attempt.resolve("started"), "stdout=" + output + "\nstderr=/dev/null\n");
    assertThatThrownBy(() -> new LogReader(job(), true, ALL, out).pass(files, true))
        .hasMessageContaining("among the login's secrets");
  }

  @Test
  void foldersAreListedWithoutTheSecretsInsideThem() throws IOException {
    Files.writeString(Files.createDirectories(Path.of(job().secrets())).resolve("env"), "A=b");
    Files.createSymbolicLink(
        Files.createDirectories(Path.of(job().records())).resolve("workdir"), state);
    Files.writeString(state.resolve("it's $a\nname"), "odd");
    Folder folder =
        new Folder(
            files,
            RemoteFiles.Fence.workdir(job()),
            new Folder.Selection(".", false, false, false));
    assertThat(folder.entries()).noneMatch(entry -> entry.path().contains("secrets"));
    assertThat(folder.open(folder.entries().get(1)).read(1)).asString().isEqualTo("dd");
  }

  private JobDirectory job() {
    return new JobDirectory(state.toString(), "default.a.1");
  }

  private LogReader reader(LogChoice choice) {
    return new LogReader(job(), false, choice, out);
  }

  private void append(String name, String text) throws IOException {
    Path file = Path.of(job().logs(), name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }
}
