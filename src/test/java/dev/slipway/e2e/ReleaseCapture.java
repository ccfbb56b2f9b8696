package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.run.JobDirectory;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Has this checkout's operator bring a job into each state, and keeps what it wrote for {@link
 * UpgradeIT}. It is run at a release, by name, on a sandbox that is then thrown away.
 */
class ReleaseCapture {
  private static final String WAIT = "until test -s go; do sleep 0.5; done; read code <go";
  private static final String FIRST_ATTEMPT = "test -n \"$SLURM_RESTART_COUNT\" || ";
  private static final int SUBMISSIONS = 8;
  private static final ReleasedFormat FORMAT = ReleasedFormat.values()[JobDirectory.FORMAT - 1];

  private static final String SBATCH =
      """
      #!/bin/bash
      [[ $* == */capture-*.unconfirmed-* ]] || exec /usr/bin/sbatch "$@"
      echo 'sbatch: error: Socket timed out on send/recv operation' >&2
      exit 1
      """;

  private final Map<String, Job> jobs = new LinkedHashMap<>();
  private Cluster cluster;

  @Test
  void theOperatorLeavesAJobInEachState() throws IOException {
    Sandbox.loginWithInput(
            "usera",
            SBATCH,
            "bash",
            "-c",
            "mkdir -p lossy; cat >lossy/sbatch; chmod +x lossy/sbatch; echo 'PATH=~/lossy:$PATH' >>.profile")
        .ok();
    cluster =
        Cluster.with(
            "capture",
            "{stateDir: /home/usera/NAMESPACE, limits: {pollSeconds: 2, submitsPerMinute: %d}}"
                .formatted(SUBMISSIONS));
    cluster.shows("Connected");
    createAllThatAreSubmitted();
    assertThat(jobs).hasSize(SUBMISSIONS);

    jobs.get("unconfirmed").waitsFor("SubmitUnconfirmed");
    jobs.get("queued").waitsFor("BeginTime");
    jobs.get("running").prints("began", 1);
    jobs.get("script").reaches(Phase.Running);
    jobs.get("finished").succeeds();
    jobs.get("restarting").waitsFor("JobHeldUser");
    jobs.get("array").reaches(now -> now.array() != null && "2".equals(now.array().running()));
    jobs.get("suspended").prints("began", 1);
    jobs.get("suspended").suspend(true);
    // The minute's submissions are used up, so this one gets no further.
    command("staged", ":", "").waitsFor("Throttled");
    jobs.get("suspended").reaches(Phase.Suspended);
    Sandbox.stop("operator");

    assertThat(jobs.get("staged").status().reason()).isEqualTo("Throttled");
    for (Map.Entry<String, Job> job : jobs.entrySet()) {
      ReleasedJob.capture(job.getValue()).save(FORMAT, job.getKey());
    }
  }

  private void createAllThatAreSubmitted() {
    command("unconfirmed", WAIT, "");
    command("queued", ":", "sbatchArgs: [--begin=now+3600]");
    command("running", WAIT, "");
    command("finished", ":", "");
    command("suspended", FIRST_ATTEMPT + "sleep 600", "");
    // A job that is held while it runs stays held when it is requeued.
    command(
        "restarting",
        FIRST_ATTEMPT + "{ scontrol uhold $SLURM_JOB_ID; exit 1; }",
        "restart: {when: [Error], limit: 1}");
    command(
        "array",
        "test $SLURM_ARRAY_TASK_ID -lt 2 || { " + WAIT + "; }",
        "array: {indices: 0-3, maxRunning: 1}");
    create("script", "script:\n  inline: |\n" + ("#!/bin/sh\n" + workload(WAIT)).indent(4));
  }

  private Job command(String state, String step, String fields) {
    return create(state, "command:\n- sh\n- -c\n- |\n" + workload(step).indent(2) + fields);
  }

  private Job create(String state, String spec) {
    jobs.put(state, cluster.run(state, "env: [{name: WORD, value: kept}]\n" + spec));
    return jobs.get(state);
  }

  private static String workload(String step) {
    return """
        echo ${SLURM_ARRAY_TASK_ID:-job}.${SLURM_RESTART_COUNT:-0} >>runs
        echo began
        %s
        echo ended $WORD
        exit ${code:-0}
        """
        .formatted(step);
  }
}
