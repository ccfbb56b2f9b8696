package dev.slipway.init.job;

import dev.slipway.attempt.Effect;
import dev.slipway.attempt.JobLog;
import dev.slipway.init.input.Environment;
import dev.slipway.init.input.Numbers;
import dev.slipway.init.job.Commands.Printed;
import dev.slipway.run.Fields;
import dev.slipway.slurm.ControllerError;
import dev.slipway.slurm.HostList;
import dev.slipway.slurm.TaskCounts;
import dev.slipway.slurm.TimeLimit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The real Slurm, through its commands. */
public final class SlurmCommands implements Slurm {
  /** The name of the steps that are Slipway's own, and none of the workload's. */
  private static final String VISIT = "slipway-visit";

  /** Longer than Slurm's own MessageTimeout at any site that is known. */
  private static final int SECONDS = 120;

  private static final String FORMAT = "State:|,RestartCnt:|,PreemptTime:|,NodeList:|,Command:|";

  private final BatchStart job;
  private final Commands commands;
  private final List<String> sbatchArguments;

  /** The last are the arguments that the job was submitted with. */
  public SlurmCommands(BatchStart job, Commands commands, List<String> sbatchArguments) {
    this.job = job;
    this.commands = commands;
    this.sbatchArguments = sbatchArguments;
  }

  @Override
  public SlurmAnswer<Listed> look() {
    SlurmAnswer<String> answer =
        ask("squeue", "--noheader", "--states=all", "--Format=" + FORMAT, "--jobs=" + job.jobId());
    if (answer instanceof SlurmAnswer.Unknown<String> unknown) {
      return new SlurmAnswer.Unknown<>(unknown.why(), unknown.passing());
    }
    if (answer instanceof SlurmAnswer.No<String> no) {
      return no.why().contains("Invalid job id")
          ? new SlurmAnswer.No<>(no.why())
          : new SlurmAnswer.Unknown<>(no.why(), false);
    }
    String rows = ((SlurmAnswer.Yes<String>) answer).value();
    String[] fields = rows.split("\\|", 5);
    if (!rows.isBlank() && (fields.length < 5 || Numbers.orNone(fields[1]) < 0)) {
      return new SlurmAnswer.Unknown<>("squeue printed " + rows, false);
    }
    if (!rows.contains("/" + job.directory().key() + "/")) {
      return new SlurmAnswer.No<>("job " + job.jobId() + " is no longer this run's");
    }
    // A time that is not set is a word, such as N/A.
    boolean preempted = !fields[2].isEmpty() && Character.isDigit(fields[2].charAt(0));
    return new SlurmAnswer.Yes<>(
        new Listed(fields[0], Integer.parseInt(fields[1]), preempted, HostList.orNone(fields[3])));
  }

  @Override
  public SlurmAnswer<Long> secondsLeft() {
    SlurmAnswer<String> answer =
        ask("squeue", "--noheader", "--format=%L", "--jobs=" + job.jobId());
    if (answer instanceof SlurmAnswer.Unknown<String> unknown) {
      return new SlurmAnswer.Unknown<>(unknown.why(), unknown.passing());
    }
    return answer instanceof SlurmAnswer.Yes<String> yes && yes.value().matches("[0-9][0-9:-]+\\s*")
        ? new SlurmAnswer.Yes<>(TimeLimit.parse(yes.value()).seconds())
        : new SlurmAnswer.No<>("the job has no time limit");
  }

  @Override
  public SlurmAnswer<String> control(Effect.Control control) {
    return switch (control) {
      case REQUEUE -> ask("scontrol", "requeue", job.jobId());
      case HOLD -> ask("scontrol", "requeuehold", job.jobId());
      case CANCEL -> ask("scancel", job.jobId());
      case CANCEL_IF_PENDING -> ask("scancel", "--state=PENDING", job.jobId());
    };
  }

  @Override
  public SlurmAnswer<String> exclude(String nodes) {
    return ask("scontrol", "update", "ExcNodeList=" + nodes, "JobId=" + job.jobId());
  }

  @Override
  public SlurmAnswer<String> couldRunWithout(String nodes) {
    List<String> words = new ArrayList<>(List.of("sbatch", "--test-only"));
    for (String word : sbatchArguments) {
      if (word.startsWith("-")) {
        words.add(word);
      }
    }
    words.add("--exclude=" + nodes);
    if (job.env().has("SLURM_JOB_PARTITION")) {
      words.add("--partition=" + job.env().text("SLURM_JOB_PARTITION"));
    }
    words.add(job.directory().batch());
    return ask(words.toArray(new String[0]));
  }

  /**
   * Asked to signal an element of an array that has pending ones, Slurm does so but answers "Job
   * can not be altered now", and scancel repeats it for a minute. So each step is named.
   */
  @Override
  public SlurmAnswer<String> signalTasks(String signal) {
    SlurmAnswer<String> listed =
        ask(
            "squeue",
            "--noheader",
            "--steps",
            "--format=StepId=%i Name=%j ",
            "--jobs=" + job.jobId());
    if (listed instanceof SlurmAnswer.Yes<String> yes && steps(yes.value()).isEmpty()) {
      // Under enable_stepmgr, squeue leaves the steps out and scontrol has them.
      listed = ask("scontrol", "--oneliner", "show", "step", job.env().text("SLURM_JOB_ID"));
    }
    if (!(listed instanceof SlurmAnswer.Yes<String> yes)) {
      return listed;
    }
    List<String> words = steps(yes.value());
    if (words.isEmpty()) {
      return new SlurmAnswer.No<>("the job has no step");
    }
    words.addAll(0, List.of("scancel", "--signal=" + signal));
    return ask(words.toArray(new String[0]));
  }

  private static List<String> steps(String lines) {
    List<String> steps = new ArrayList<>();
    for (String line : lines.split("\n", -1)) {
      String id = line.replaceFirst("^StepId=(\\S+\\.[0-9]+) .*", "$1");
      if (!id.equals(line) && !line.contains(" Name=" + VISIT + " ")) {
        steps.add(id);
      }
    }
    return steps;
  }

  @Override
  public SlurmAnswer<Visited> visit(List<String> command, List<List<String>> groups, int seconds) {
    List<List<String>> steps = new ArrayList<>();
    for (List<String> nodes : groups) {
      steps.add(step(nodes, withAllGpus(nodes, command)));
    }
    Map<String, Integer> answers = new HashMap<>();
    StringBuilder messages = new StringBuilder();
    for (Printed printed : commands.run(steps, forSteps(job.env()), seconds, false)) {
      if (printed.output().isEmpty() && new JobLog(printed.errors()).lacksController()) {
        return new SlurmAnswer.Unknown<>(printed.errors().strip(), true);
      }
      answers.putAll(Fields.parse(printed.output()).numbers());
      messages.append(printed.errors());
    }
    return new SlurmAnswer.Yes<>(new Visited(answers, messages.toString()));
  }

  /** Under --gpus-per-task, a step gets one task's GPUs unless it asks for all. */
  private List<String> withAllGpus(List<String> nodes, List<String> command) {
    // Releases differ in which of the two they set: "a100:2", or "cpu=4,gres/gpu:a100=2".
    String asked =
        job.env().has("SLURM_GPUS_PER_TASK")
            ? "gpu:" + job.env().text("SLURM_GPUS_PER_TASK")
            : job.env().text("SLURM_TRES_PER_TASK");
    long each = Numbers.orNone(asked.replaceFirst(".*\\bgpu(:[^,=:]+)?[=:]([0-9]+)(,.*|$)", "$2"));
    List<String> words = new ArrayList<>(command);
    if (each > 0) {
      List<String> all = job.nodesOf("");
      List<Integer> counts = TaskCounts.parse(job.env().text("SLURM_TASKS_PER_NODE"));
      long tasks = 0;
      for (int node = 0; node < Math.min(all.size(), counts.size()); node++) {
        tasks += nodes.contains(all.get(node)) ? counts.get(node) : 0;
      }
      words.add(0, "--gpus=" + each * tasks);
    }
    return words;
  }

  /** An srun that runs the command once on each of these nodes, beside the tasks. */
  static List<String> step(List<String> nodes, List<String> command) {
    List<String> words =
        new ArrayList<>(
            List.of(
                "srun",
                "--overlap",
                "--job-name=" + VISIT,
                "--mpi=none",
                "--export=ALL",
                "--kill-on-bad-exit=0",
                "--wait=0",
                "--nodes=" + nodes.size(),
                "--ntasks=" + nodes.size(),
                "--ntasks-per-node=1",
                "--nodelist=" + String.join(",", nodes)));
    words.addAll(command);
    return words;
  }

  /** Without what would give such a step the tasks' layout. */
  static Environment forSteps(Environment env) {
    return env.without(
        List.of("SLURM_NTASKS_PER_"),
        List.of("SLURM_GPUS", "SLURM_GPUS_PER_TASK", "SLURM_TRES_PER_TASK", "SLURM_DISTRIBUTION"));
  }

  /** Runs a command without the filters and formats that a profile may have set. */
  private SlurmAnswer<String> ask(String... command) {
    Environment env =
        job.env()
            .without(
                List.of("SQUEUE_", "SCANCEL_", "SCONTROL_"),
                List.of("SLURM_CLUSTERS", "SLURM_TIME_FORMAT"));
    String cluster = job.settings().slurmCluster();
    env = cluster.isEmpty() ? env : env.with(Map.of("SLURM_CLUSTERS", cluster), List.of());
    Printed printed = commands.run(List.of(List.of(command)), env, SECONDS, true).get(0);
    Integer code = printed.code();
    if (code == null) {
      return new SlurmAnswer.Unknown<>(command[0] + " did not answer in time", true);
    }
    if (code == 0) {
      return new SlurmAnswer.Yes<>(printed.output().replaceFirst("^CLUSTER: .*\n", ""));
    }
    String complaint = command[0] + ": " + (printed.errors() + printed.output()).strip();
    if (ControllerError.in(complaint) != null) {
      return new SlurmAnswer.Unknown<>(complaint, true);
    }
    // Above that, the command could not be run or was killed.
    return code < 126
        ? new SlurmAnswer.No<>(complaint)
        : new SlurmAnswer.Unknown<>(complaint, false);
  }
}
