package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.slipway.api.Phase;
import dev.slipway.slurm.IndexSet;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The long run has {@code -Dsoak.elements=100000}. */
@Disruptive
class PackedFaultsIT {
  private static final int ELEMENTS = Integer.getInteger("soak.elements", 1500);

  /** Until the file "hurry" is there, each takes long enough for every kill to meet some. */
  private static final String SPEC =
      """
      array: {indices: 0-%d, packing: {elementsPerNode: 4, nodes: 2, timeLimit: %s}}
      command: [sh, -c, 'echo $SLURM_ARRAY_TASK_ID >>ran; [ -e hurry ] || sleep 1']
      """
          .formatted(ELEMENTS - 1, ELEMENTS > 10_000 ? "1m" : "1h");

  @Test
  void afterKillsAndASuspendEachElementHasRunOnceOrIsReportedAndRestartFinishesAll()
      throws IOException {
    Job once = Job.run("once", SPEC);
    Job again = Job.run("again", SPEC + "restart: {when: [NodeFailure]}");
    Job dev = Job.run("dev", "reserve: {}");
    String waits =
        "{allocation: %s, command: [sh, -c, 'echo ran; until [ -e %s/hurry ]; do sleep 1; done']}";
    List<Job> jobs = List.of(once, again);
    jobs.forEach(job -> awaitWorkers(job, 0));
    List<Job> kept =
        Stream.of("first", "second")
            .map(name -> Job.run(name, waits.formatted(dev.name(), once.status().directory())))
            .toList();
    kept.forEach(job -> job.reaches(status -> status.jobId() != null));

    for (String part : List.of("operator", "slurmctld")) {
      Sandbox.kill(part);
      Sandbox.start(part);
    }
    for (Job job : jobs) {
      kill(job, "rank-1", "^/proc/self/exe job-work " + job.records());
      kill(job, "started", "slipway-init job " + job.records());
    }
    jobs.forEach(job -> awaitWorkers(job, 1));
    String node =
        Job.shell("sed -n s/^node=//p " + once.records() + "/attempts/0.1/rank-*")
            .lines()
            .filter(name -> !name.equals(dev.status().nodeList()))
            .findFirst()
            .orElseThrow();
    Sandbox.kill(node);
    Sandbox.start(node);
    jobs.forEach(job -> job.suspend(true));
    jobs.forEach(job -> job.reaches(Phase.Suspended));
    jobs.forEach(job -> Job.shell("touch " + job.status().directory() + "/hurry"));
    jobs.forEach(job -> job.suspend(false));

    Job.until(
        "both end", () -> ran(once).size() + ran(again).size(), count -> count > 1.9 * ELEMENTS);
    again.succeeds();
    assertThat(new HashSet<>(ran(again))).hasSize(ELEMENTS);
    once.fails("NodeFailure");
    IndexSet failed =
        IndexSet.parse(
            new ObjectMapper()
                .readTree(Plugin.slurm("status", once.name(), "-o", "json").ok())
                .at("/array/failed")
                .asText());
    assertThat(failed.size()).isBetween(4, 60);
    List<Integer> ran = ran(once);
    assertThat(ran).doesNotHaveDuplicates();
    assertThat(IndexSet.of(ran.stream().mapToInt(index -> index)).plus(failed).size())
        .isEqualTo(ELEMENTS);
    for (Job job : kept) {
      job.succeeds();
      assertThat(job.logs()).containsOnlyOnce("\nran\n");
    }
    dev.delete();
  }

  private static void awaitWorkers(Job job, int attempt) {
    String journals =
        "cat %s/ledger/journal.0.%d.* | grep -c ^end || true".formatted(job.records(), attempt);
    Job.until(
        "elements of " + job.name(), () -> Integer.valueOf(Job.shell(journals)), ends -> ends > 3);
  }

  /**
   * Kills the process that has this command line, on the node that a record of the attempt names.
   */
  private static void kill(Job job, String record, String pattern) {
    String node = Job.shell("sed -n s/^node=//p " + job.records() + "/attempts/0.0/" + record);
    String pid = Sandbox.onNode(node, "usera", "pgrep", "--oldest", "--full", pattern).ok();
    Sandbox.onNode(node, "usera", "kill", "-KILL", pid).ok();
  }

  private static List<Integer> ran(Job job) {
    return Job.shell("cat " + job.status().directory() + "/ran")
        .lines()
        .map(Integer::valueOf)
        .toList();
  }
}
