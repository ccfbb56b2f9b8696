package dev.slipway.e2e;

import dev.slipway.init.input.Environment;
import dev.slipway.init.job.BatchStart;
import dev.slipway.init.job.Commands;
import dev.slipway.init.job.Slurm;
import dev.slipway.init.job.SlurmCommands;
import dev.slipway.init.job.SlurmContract;
import dev.slipway.launch.JobSettings;
import dev.slipway.run.JobDirectory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** The contract of the job's program with Slurm, on the real one. */
@SlurmSensitive
class SlurmCommandsIT implements SlurmContract {
  private final JobDirectory run = new JobDirectory("/home/usera/contract", Job.unique("key"));
  private final List<String> jobs = new ArrayList<>();

  @AfterEach
  void cancel() {
    jobs.forEach(id -> Sandbox.login("scancel", id));
  }

  @Override
  public Slurm running(boolean withTasks) {
    return slurm(run, "SLURM_JOB_ID=" + submit(withTasks));
  }

  @Override
  public Slurm replaced() {
    return slurm(new JobDirectory(run.stateDir(), "another"), "SLURM_JOB_ID=" + submit(false));
  }

  @Override
  public Slurm forgotten() {
    return slurm(run, "SLURM_JOB_ID=" + StrayRun.FORGOTTEN);
  }

  /** Nothing listens on the port that this configuration names. */
  @Override
  public Slurm withoutController() {
    stage("true");
    String file = run.records() + "/slurm.conf";
    Job.shell(
        "cp /etc/slurm/*.conf %s 2>/dev/null; printf '%%s\\n' SlurmctldPort=1 MessageTimeout=1 >>%s"
            .formatted(run.records(), file));
    return slurm(run, "SLURM_JOB_ID=1", "SLURM_CONF=" + file);
  }

  private void stage(String workload) {
    Sandbox.loginWithInput(
            "usera", "#!/bin/sh\n" + workload + "\n", "install", "-D", "/dev/stdin", run.batch())
        .ok();
  }

  private String submit(boolean withTasks) {
    String tasks = "sh -c \"trap '' USR1; touch " + run.records() + "/ready; sleep 600\"";
    stage((withTasks ? "srun " : "") + tasks);
    String id = Job.shell("sbatch --parsable --requeue -N2 -o /dev/null " + run.batch());
    jobs.add(id);
    Job.until("it runs", () -> Job.shell("ls " + run.records()), files -> files.contains("ready"));
    return id;
  }

  private static Slurm slurm(JobDirectory directory, String... variables) {
    List<String> entries = new ArrayList<>(List.of(variables));
    entries.addAll(
        List.of("PATH=/usr/bin:/bin", "SQUEUE_STATES=nonsense", "SCANCEL_PARTITION=other"));
    BatchStart job =
        new BatchStart(
            directory,
            JobSettings.parse("{\"job\": {}}"),
            new Environment(entries),
            "",
            "",
            "",
            List.of());
    return new SlurmCommands(job, SlurmCommandsIT::onTheLoginNode, List.of("--nodes=2"));
  }

  private static List<Commands.Printed> onTheLoginNode(
      List<List<String>> commands, Environment env, int seconds, boolean shielded) {
    return commands.stream()
        .map(
            command ->
                Stream.of(List.of("env", "-i"), env.entries(), command).flatMap(List::stream))
        .map(words -> Sandbox.login(words.toArray(String[]::new)))
        .map(result -> new Commands.Printed(result.exitCode(), result.stdout(), result.stderr()))
        .toList();
  }
}
