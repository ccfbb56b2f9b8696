package dev.slipway.init.job;

import static java.util.Objects.requireNonNull;

import dev.slipway.attempt.Effect;
import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Numbers;
import dev.slipway.init.input.SmallFile;
import dev.slipway.init.launcher.Launcher;
import dev.slipway.init.pack.NodeSetup;
import dev.slipway.init.ranks.Layout;
import dev.slipway.launch.JobSettings;
import dev.slipway.run.JobDirectory;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/** {@code slipway-init job}, and the commands by which the batch script's parts reach its rules. */
public final class JobCommand {
  private static final int FAILED = InitFailure.EXIT_CODE;

  /** The time for srun itself, beside that of the check. */
  private static final int STEP_SECONDS = 20;

  private final BatchStart job;
  private final Host host;
  private final Disk disk = new SharedDisk();
  private final Slurm slurm;

  private JobCommand(
      Launcher launcher, Environment env, String records, String workdir, List<String> arguments) {
    JobSettings settings;
    try {
      settings = JobSettings.parse(SmallFile.read(new File(records, "launch.json")));
    } catch (IOException | IllegalArgumentException e) {
      throw new InitFailure(records + "/launch.json", e);
    }
    File run = new File(records);
    JobDirectory directory =
        new JobDirectory(
            requireNonNull(requireNonNull(run.getParentFile()).getParent()), run.getName());
    job =
        new BatchStart(
            directory, settings, env, workdir, stream(launcher, 1), stream(launcher, 2), arguments);
    host = new LauncherHost(launcher);
    String submitted = SmallFile.orEmpty(new File(records, "arguments"));
    JobSettings.Kept kept = settings.kept();
    slurm =
        kept == null
            ? new SlurmCommands(job, host, List.of(submitted.split("\0", -1)))
            : new KeptSlurm(
                new SlurmCommands(job.as(kept.allocation()), host, List.of()), job, disk);
  }

  /** Runs the command that the words name, and returns its exit code. */
  public static int run(Launcher launcher, List<String> words) {
    Environment env = new Environment(launcher.environment());
    String verb = words.get(0);
    int count = words.size();
    if (count < 3 || !words.get(1).startsWith("/") || !words.get(1).contains("/records/")) {
      throw new InitFailure(verb + " is for the operator's batch script; see --help");
    }
    if (verb.equals("job")) {
      JobCommand command =
          new JobCommand(launcher, env, words.get(1), words.get(2), words.subList(3, count));
      return new JobProgram(command.job, command.host, command.slurm, command.disk).run();
    }
    if (verb.equals("job-work")) {
      JobCommand command = new JobCommand(launcher, env, words.get(1), "", List.of());
      int rank = Numbers.between("RANK", words.get(2), 0, Layout.MAX_TASKS);
      NodeSetup.work(launcher, command.job.directory(), command.job.settings(), rank, command.disk);
      return 0;
    }
    if (verb.equals("job-keep")) {
      JobCommand command = new JobCommand(launcher, env, words.get(1), "", List.of());
      return new Keeper(command.job, command.host, command.slurm, command.disk)
          .run(Numbers.between("IDLE_SECONDS", words.get(2), 1, Integer.MAX_VALUE));
    }
    if (verb.equals("job-sentinel")) {
      return new JobCommand(launcher, env, words.get(1), "", List.of()).guard(words.get(2));
    }
    if (verb.equals("job-build") && count > 5) {
      JobCommand command = new JobCommand(launcher, env, words.get(1), "", List.of());
      return new Builder(
              command.job,
              command.host,
              command.disk,
              attempt(words.get(2)),
              Path.of(words.get(3)),
              words.get(4),
              words.subList(5, count))
          .run();
    }
    if (!verb.equals("job-check") || count != 5) {
      throw new InitFailure("there is no such command as " + verb + " with these arguments");
    }
    return new JobCommand(launcher, env, words.get(1), "", List.of())
        .check(words.get(2), attempt(words.get(3)), words.get(4));
  }

  private static int attempt(String number) {
    return Numbers.between("ATTEMPT", number, 0, 999_999_999);
  }

  /**
   * Runs {@code nodeCheck} with what {@code setup} has exported, and succeeds if every node passes.
   */
  private int check(String slurmRestarts, int attempt, String nodeList) {
    BatchStart start = job.with("SLURM_RESTART_COUNT", slurmRestarts);
    List<String> nodes = job.nodesOf(nodeList);
    Slurm.Visited checks =
        new Controller(start, slurm, new Waiter(host, false))
            .visit(
                new BatchParts(job).checkNode(),
                nodes,
                job.settings().nodeCheckSeconds() + STEP_SECONDS);
    host.log(checks.messages());
    try {
      new RecordWriter(job, disk).keepChecks(attempt, checks.answers());
    } catch (IOException e) {
      throw new InitFailure("the answers of nodeCheck cannot be recorded", e);
    }
    return Collections.frequency(checks.answers().values(), 0) == nodes.size() ? 0 : FAILED;
  }

  /**
   * On a sentinel's node: requeues the job if Slurm lets it run on without the batch script's node.
   */
  private int guard(String batchNode) {
    Controller controller = new Controller(job, slurm, new Waiter(host, false));
    List<String> nodes = controller.nodes();
    return nodes.isEmpty()
            || nodes.contains(batchNode)
            || controller.control(Effect.Control.REQUEUE)
        ? 0
        : FAILED;
  }

  /** The file that one of the batch script's streams goes to. */
  private static String stream(Launcher launcher, int descriptor) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/" + launcher.process() + "/fd/" + descriptor))
          .toString();
    } catch (IOException e) {
      return "";
    }
  }
}
