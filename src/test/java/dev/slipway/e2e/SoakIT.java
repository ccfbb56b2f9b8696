package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.run.JobDirectory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Kills parts of the site at random while jobs are applied and deleted. The long run is {@code
 * -Dsoak.jobs=1000 -Dsoak.kills=100}; {@code -Dsoak.seed} picks another history.
 */
@Disruptive
class SoakIT {
  private static final List<String> PARTS =
      List.of("operator", "sshd", "slurmctld", "apiserver", "node");

  private static final String NO_RECORD = "left no record";

  /** For so long after its start, a part may still fail what it is given. */
  private static final Duration RECOVERY = Duration.ofSeconds(20);

  /** One part's death, from the signal until it was started again. */
  private record Kill(String part, Instant from, Instant until) {}

  private final List<Kill> kills = new ArrayList<>();
  private final int jobCount = Integer.getInteger("soak.jobs", 30);
  private final int killCount = Integer.getInteger("soak.kills", 5);
  private final Random random = new Random(Long.getLong("soak.seed", 1));
  private final String stem = Job.unique("soak");
  private final Set<Integer> deleted = new HashSet<>();

  private Job job(int index) {
    return new Job("default", stem + "-" + index);
  }

  private static int exitCode(int index) {
    return index % 3;
  }

  /**
   * Slurm would pack them all onto the first node, whose death would then leave little to check.
   */
  private static String node(int index) {
    return "node" + (1 + index / 2 % 4);
  }

  private static boolean heals(int index) {
    return index % 8 == 0 || index % 8 == 2;
  }

  /**
   * Half of the scripts leave requeueing to Slurm, which runs them again after their node's death.
   */
  private static boolean isRequeueable(int index) {
    return index % 4 == 3;
  }

  private void apply(int index) {
    String work =
        "echo "
            + index
            + " >>$HOME/"
            + stem
            + "; sleep "
            + random.nextInt(3)
            + "; exit "
            + exitCode(index);
    String node = "sbatchArgs: [--nodelist=" + node(index) + "]\n";
    // Half of the commands crash first, and restart in place. Each attempt may run only once.
    String attempt = "echo " + index + ".$SLIPWAY_ATTEMPT >>$HOME/" + stem + ".attempts; ";
    String healing = attempt + "test $SLIPWAY_ATTEMPT = 0 && exit 9; ";
    String restart = "\nrestart: {when: [Error], inPlace: true, neverOnExitCodes: [1, 2]}";
    String spec =
        index % 2 == 0
            ? "command: [sh, -c, '" + (heals(index) ? healing + work + "']" + restart : work + "']")
            : "script: {inline: \"#!/bin/sh\\n"
                + (isRequeueable(index) ? attempt : "#SBATCH --no-requeue\\n")
                + work
                + "\"}";
    Job.until(
        "applied",
        () -> job(index).resource().get() != null || job(index).create(node + spec) != null,
        done -> done);
    if (random.nextInt(10) == 0) {
      int victim = Math.max(0, index - random.nextInt(10));
      deleted.add(victim);
      Job.until("deleted", () -> job(victim).resource().delete(), any -> true);
    }
  }

  /** A crashed controller drains a node on which it reuses an id. This is its administrator. */
  @AfterEach
  void resumeDrainedNodes() {
    Sandbox.loginAs(
        "root",
        "sh",
        "-c",
        "sinfo -h -t drain -o %N | xargs -r -I@ scontrol update State=resume NodeName=@");
  }

  /** Slurm holds a job whose node died while starting it. This lets it go, as its owner would. */
  private SlurmJobStatus end(Job job) {
    while (!job.reaches(this::isOverOrHeld).finished()) {
      job.suspend(true);
      job.reaches(Phase.Suspended);
      job.suspend(false);
      job.reaches(
          status -> status.phase() != Phase.Suspended && !"JobHeld".equals(status.reason()));
    }
    return job.status();
  }

  private boolean isOverOrHeld(SlurmJobStatus status) {
    if (!status.finished()) {
      resumeDrainedNodes();
    }
    return status.finished() || "JobHeld".equals(status.reason());
  }

  /** A crashed controller can bring a finished job back, held. Released, it must run nothing. */
  private String leftInQueue() {
    resumeDrainedNodes();
    List<String> ours =
        Job.shell("squeue -h -o '%i %j %T %r'").lines().filter(row -> row.contains(stem)).toList();
    ours.stream()
        .filter(row -> row.contains("launch failed"))
        .forEach(row -> Sandbox.login("scontrol", "release", row.split(" ")[0]));
    return String.join("\n", ours);
  }

  /** The reason, with the error told apart that is not the workload's. */
  private static String outcome(SlurmJobStatus status) {
    return status.message().startsWith("The job left no record") ? NO_RECORD : status.reason();
  }

  private static boolean isItsOwn(SlurmJobStatus status) {
    return Set.of("Completed", "Error").contains(outcome(status));
  }

  /**
   * The parts whose death can end a job so. A controller that is killed forgets its last seconds:
   * it starts jobs again, cancels or loses those that it does not know, and reuses their ids.
   */
  private static Set<String> culprits(String outcome, int index) {
    return switch (outcome) {
      case "NodeFailure", NO_RECORD -> Set.of(node(index), "slurmctld");
      case "Lost", "Cancelled" -> Set.of("slurmctld");
      default -> Set.of();
    };
  }

  /**
   * A forgotten id is reused by a later submission, however late that comes. A node that still
   * knows the id's first job then has the second cancelled.
   */
  private static boolean nodeRefusedItsId(int index, SlurmJobStatus status) {
    return outcome(status).equals("Cancelled")
        && Sandbox.logs(node(index))
            .contains("Job " + status.jobId() + " already running, do not launch second copy");
  }

  private void checkThatAKillExplains(int index, SlurmJobStatus status) {
    boolean reusedId = nodeRefusedItsId(index, status);
    Instant submitted = Instant.parse(status.submitTime());
    Instant ended = Instant.parse(status.completionTime()).plusSeconds(1);
    assertThat(kills)
        .as("a kill that explains %s: %s", job(index), status)
        .anyMatch(
            kill ->
                culprits(outcome(status), index).contains(kill.part)
                    && kill.from.isBefore(ended)
                    && (reusedId || kill.until.plus(RECOVERY).isAfter(submitted)));
    assertThat(
            Job.shell("find " + job(index).records() + " -name format -o -name ended | xargs cat"))
        .as("the records of %s: %s", job(index), status.message())
        .containsPattern("(?m)^" + JobDirectory.FORMAT + "$")
        .doesNotContainPattern("(?m)^cause=(Succeeded|Error)$(?s).*exitCode=[0-2]\n");
  }

  private void checkEachFurtherRun(int index, SlurmJobStatus status, int runs) {
    if (runs > 1) {
      assertThat(status.attempts())
          .as("the runs of %s", job(index))
          .hasSizeGreaterThanOrEqualTo(runs);
      assertThat(status.attempts().subList(0, status.attempts().size() - 1))
          .as("the earlier runs of %s", job(index))
          .allMatch(attempt -> Set.of("NodeFailure", "Signalled").contains(attempt.reason()));
      assertThat(kills).anyMatch(kill -> culprits("NodeFailure", index).contains(kill.part));
    }
  }

  @Test
  void noDuplicateNoWrongResultNoFailureWithoutItsKillAndNothingLeft() throws InterruptedException {
    List<String> parts =
        new ArrayList<>(
            IntStream.range(0, killCount)
                .mapToObj(kill -> PARTS.get(kill % PARTS.size()))
                .toList());
    Collections.shuffle(parts, random);
    for (int kill = 0; kill < killCount; kill++) {
      IntStream.range(kill * jobCount / killCount, (kill + 1) * jobCount / killCount)
          .forEach(this::apply);
      // Most kills should fall while those jobs are being submitted or are starting.
      Thread.sleep(random.nextInt(random.nextBoolean() ? 300 : 2000));
      String part = parts.get(kill).replace("node", "node" + (1 + random.nextInt(2)));
      Instant from = Instant.now();
      Sandbox.kill(part);
      Thread.sleep(random.nextInt(1000));
      Sandbox.start(part);
      kills.add(new Kill(part, from, Instant.now()));
      resumeDrainedNodes();
    }

    Map<String, Integer> outcomes = new TreeMap<>();
    Map<Integer, SlurmJobStatus> ends = new TreeMap<>();
    deleted.forEach(index -> job(index).vanishes());
    IntStream.range(0, jobCount)
        .filter(index -> !deleted.contains(index))
        .forEach(index -> ends.put(index, end(job(index))));
    Job.until("an empty queue", this::leftInQueue, String::isEmpty);
    List<Integer> ran = Job.shell("cat " + stem).lines().map(Integer::valueOf).toList();
    ends.values().forEach(status -> outcomes.merge(outcome(status), 1, Integer::sum));
    System.out.printf(
        "%d jobs, %d kills, %d deleted, %d ran, outcomes %s%n",
        jobCount, killCount, deleted.size(), ran.size(), outcomes);

    assertThat(ran).filteredOn(index -> !isRequeueable(index)).isNotEmpty().doesNotHaveDuplicates();
    ends.forEach(
        (index, status) -> checkEachFurtherRun(index, status, Collections.frequency(ran, index)));
    assertThat(Job.shell("cat " + stem + ".attempts").lines()).isNotEmpty().doesNotHaveDuplicates();
    assertThat(ends)
        .hasSize(jobCount - deleted.size())
        .allSatisfy(
            (index, status) -> {
              if (isItsOwn(status)) {
                assertThat(status.reason() + " " + status.exitCode())
                    .as("%s: %s", job(index), status)
                    .isEqualTo((exitCode(index) == 0 ? "Completed " : "Error ") + exitCode(index));
                assertThat(ran).contains(index);
              } else {
                checkThatAKillExplains(index, status);
              }
            });
    assertThat(ends.values()).filteredOn(SoakIT::isItsOwn).hasSizeGreaterThan(ends.size() / 2);
  }
}
