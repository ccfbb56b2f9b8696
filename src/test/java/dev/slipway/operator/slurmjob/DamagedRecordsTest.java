package dev.slipway.operator.slurmjob;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.lifecycle.RunId;
import dev.slipway.shell.Shell;
import dev.slipway.site.LoginSettings;
import dev.slipway.site.Transport;
import dev.slipway.site.gate.Gate;
import dev.slipway.site.gate.LocalSite;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Damages each record of a running job in each way, with seeded junk, under the real gate and the
 * real life cycle. All those jobs are on one login at once, beside one that is left alone.
 */
class DamagedRecordsTest {
  private static final List<String> OF_ANY_JOB =
      List.of(
          ".",
          "format",
          "owner",
          "arguments",
          "submit.1",
          "submit.1.answer",
          "submit.2",
          "returned.1",
          "start",
          "verdict",
          "cancel",
          "suspend",
          "indices",
          "attempts",
          "attempts/job.0",
          "attempts/job.x[$(false)]",
          "attempts/job.0/started",
          "attempts/job.0/ended",
          "attempts/job.0/coordinator",
          "attempts/job.0/tail");
  private static final List<String> OF_AN_ARRAY =
      List.of(
          "indices", "results", "results/0.0", "first-failure", "attempts", "attempts/0.0/ended");

  /** Each leaves something at "$1", where there is nothing now. Junk is in the file "$2". */
  private enum Damage {
    REMOVED("true"),
    EMPTY("touch \"$1\""),
    JUNK("cp \"$2\" \"$1\""),
    LONG("yes 'cause=Error' | head -c 600000 >\"$1\"; truncate -s 250M \"$1\""),
    FIFO("mkfifo \"$1\""),
    FOLDER("mkdir -p \"$1/a\""),
    DEVICE("ln -s /dev/zero \"$1\""),
    LOOP("ln -s \"$1\" \"$1\"");

    final String command;

    Damage(String command) {
      this.command = command;
    }
  }

  private record Victim(boolean array, String record, Damage damage) {}

  private final Random random = new Random(Long.getLong("seed", 11));
  private final MemoryStore store = new MemoryStore();
  private final Map<String, Victim> victims = new LinkedHashMap<>();
  private Instant now = Instant.now();
  private LocalSite site;
  private SteppedOperator operator;

  @Test
  void everyJobStillEndsAndCanBeDeletedAndNoOtherIsHeldUp(@TempDir Path home) throws Exception {
    try (LocalSite local = new LocalSite(home)) {
      site = local;
      startJobs();
      StringBuilder script = new StringBuilder();
      victims.forEach((name, victim) -> script.append(damage(name, victim)));
      bash(script.toString());
      write("bystander", "attempts/job.0/ended", "cause=Succeeded\nfinal=final\ntime=1\n");
      site.program(
          "sacct",
          "awk '{ print $1 \"\\037FAILED\\037\\0371:0\\037\\037\\037\\037\" substr($0, length($1) + 2) }' "
              + queue());
      site.program("squeue", "");

      until("a final phase", job -> job.status().finished());

      assertThat(store.jobs.get("bystander").status().phase()).isEqualTo(Phase.Succeeded);
      assertThat(site.started)
          .as("channels that were lost to a record")
          .allMatch(Transport.Command::isAlive);
      victims.forEach(this::checkStatus);
      assertThat(site.state().resolve("secrets")).isEmptyDirectory();
      List.copyOf(store.jobs.keySet()).forEach(store::delete);
      until("deletion", job -> false);
      bash("rm -rf " + Shell.quote(site.state().toString()));
    }
  }

  private void startJobs() throws IOException {
    site.program(
        "sbatch",
        "[[ $1 == --version ]] && exec echo slurm 1.0; echo \"$$ ${!#}\" >>"
            + queue()
            + "; echo $$");
    site.program("squeue", "echo 'not now' >&2; exit 1");
    LoginSettings settings =
        SteppedOperator.settings(site.state().toString(), Duration.ofSeconds(1), 10_000);
    operator =
        new SteppedOperator(
            site.node("", Gate.PATIENCE, InstantSource.system()),
            settings,
            store,
            store.jobs::get,
            () -> now);
    for (Damage damage : Damage.values()) {
      OF_ANY_JOB.forEach(
          record -> victims.put("job" + victims.size(), new Victim(false, record, damage)));
      OF_AN_ARRAY.forEach(
          record -> victims.put("array" + victims.size(), new Victim(true, record, damage)));
    }
    String spec = "{command: [train], env: [{name: A, value: b}]%s}";
    store.create("bystander", spec.formatted(""));
    victims.forEach(
        (name, victim) ->
            store.create(name, spec.formatted(victim.array ? ", array: {indices: 0-1}" : "")));
    until("a job id", job -> job.status().jobId() != null);
    for (String name : store.jobs.keySet()) {
      String attempt = "attempts/" + (name.startsWith("array") ? "0.0" : "job.0");
      write(name, "start", store.jobs.get(name).status().jobId() + "\n");
      write(name, attempt + "/started", "nodeList=n1\ntime=1\n");
      write(name, attempt + "/ended", "cause=Error\nexitCode=1\ntime=2\n");
      Files.createDirectories(records(name).resolve("results"));
    }
  }

  private String damage(String name, Victim victim) {
    byte[] junk = new byte[1 + random.nextInt(300)];
    random.nextBytes(junk);
    junk[0] = '?';
    junk[junk.length - 1] = '\n';
    Path file = site.home.resolve("junk-" + name);
    try {
      Files.write(file, junk);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String path = records(name).resolve(victim.record).normalize().toString();
    return "set -- %s; rm -rf \"$1\"; %s\n"
        .formatted(Shell.words(List.of(path, file.toString())), victim.damage.command);
  }

  private void checkStatus(String name, Victim victim) {
    SlurmJobStatus status = store.jobs.get(name).status();
    assertThat(status.phase()).as("%s", victim).isEqualTo(Phase.Failed);
    assertThat(status.toString()).as("%s", victim).hasSizeLessThan(20_000);
    boolean unreadable = victim.damage.compareTo(Damage.LONG) >= 0;
    boolean strict = Set.of("format", "start", "indices").contains(victim.record);
    if ((strict && victim.damage != Damage.REMOVED)
        || (unreadable
            && victim.record.matches("verdict|submit.1.answer|.*job.0/(started|ended)"))) {
      assertThat(status.reason()).as("%s", victim).isEqualTo("RecordDamaged");
      assertThat(status.message()).contains('"' + victim.record + '"');
    }
  }

  private void until(String what, Predicate<SlurmJob> done) {
    for (int round = 0; round < 60 && !store.jobs.values().stream().allMatch(done); round++) {
      now = now.plusSeconds(5);
      operator.round(store);
    }
    assertThat(store.jobs.values())
        .filteredOn(done.negate())
        .extracting(job -> victims.get(job.getMetadata().getName()) + ": " + job.status().message())
        .as("jobs that never reach " + what)
        .isEmpty();
  }

  private String queue() {
    return Shell.quote(site.home.resolve("queue").toString());
  }

  private Path records(String name) {
    return site.state().resolve("records").resolve(RunId.key(store.jobs.get(name)));
  }

  private void write(String name, String record, String content) throws IOException {
    Path file = records(name).resolve(record);
    Files.createDirectories(file.getParent());
    Files.writeString(file, content);
  }

  private void bash(String script) throws Exception {
    Path file = Files.writeString(site.home.resolve("damage"), script);
    assertThat(new ProcessBuilder("bash", "-e", file.toString()).start().waitFor()).isZero();
  }
}
