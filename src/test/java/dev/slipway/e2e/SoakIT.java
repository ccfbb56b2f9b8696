package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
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
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Kills parts of the site at random while jobs are applied and deleted. The long run is {@code
 * -Dsoak.jobs=1000 -Dsoak.kills=100}; {@code -Dsoak.seed} picks another history.
 */
@Isolated
class SoakIT {
  private static final List<String> PARTS =
      List.of("operator", "sshd", "slurmctld", "apiserver", "node");

  private static final String SRUN_REFUSED = "srun refused";
  private static final String LAUNCH_REFUSED = "launch refused";

  /**
   * How a job may end whose node died, or which a crashed controller forgot or took for another.
   */
  private static final Set<String> CAUSED_BY_SLURM =
      Set.of("NodeFailure", "Lost", "Cancelled", SRUN_REFUSED, LAUNCH_REFUSED);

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
    // Slurm would pack them all onto the first node, whose death would then leave little to check.
    String node = "sbatchArgs: [--nodelist=node" + (1 + index / 2 % 4) + "]\n";
    String spec =
        index % 2 == 0
            ? "command: [sh, -c, '" + work + "']"
            : "script: {inline: \"#!/bin/sh\\n#SBATCH --no-requeue\\n" + work + "\"}";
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
    String ours = "squeue -h -o '%i %j %T %r' | grep " + stem;
    return Job.shell(
        ours
            + " | awk '/launch failed/ {print $1}' | xargs -r scontrol release; "
            + ours
            + "; true");
  }

  /** The reason, with those errors told apart that are not the workload's. */
  private static String outcome(SlurmJobStatus status) {
    if (status.failure() != null
        && String.valueOf(status.failure().logTail()).contains("Unable to confirm allocation")) {
      return SRUN_REFUSED;
    }
    return status.message().startsWith("The job left no record") ? LAUNCH_REFUSED : status.reason();
  }

  @Test
  void noDuplicateNoLostJobNoWrongResultAndNothingLeft() throws InterruptedException {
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
      Sandbox.kill(part);
      Thread.sleep(random.nextInt(1000));
      Sandbox.start(part);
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

    assertThat(ran).doesNotHaveDuplicates();
    assertThat(ends)
        .allSatisfy(
            (index, status) -> {
              if (outcome(status).equals(SRUN_REFUSED)) {
                assertThat(ran).doesNotContain(index);
                assertThat(status.phase()).isEqualTo(Phase.Failed);
              } else if (CAUSED_BY_SLURM.contains(outcome(status))) {
                assertThat(
                        Job.shell(
                            "cat "
                                + status.directory()
                                + "/.slipway/attempts/*/ended 2>/dev/null; true"))
                    .as("%s: %s", job(index), status.message())
                    .doesNotContainPattern("cause=(Succeeded|Error)\nexitCode=[0-2]\n");
              } else {
                assertThat(status.reason())
                    .as("%s: %s", job(index), status.message())
                    .isEqualTo(exitCode(index) == 0 ? "Completed" : "Error");
                assertThat(status.exitCode())
                    .as("%s: %s", job(index), status.message())
                    .isEqualTo(exitCode(index));
                assertThat(ran).contains(index);
              }
            });
    assertThat(ends.values())
        .filteredOn(status -> CAUSED_BY_SLURM.contains(outcome(status)))
        .hasSizeLessThan(jobCount / 2);
  }
}
