package dev.slipway.init.task;

import dev.slipway.attempt.RestartPolicy;
import dev.slipway.init.binding.TaskBinding;
import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Options;
import dev.slipway.init.launcher.Launcher;
import dev.slipway.init.launcher.Signals;
import dev.slipway.init.posix.Affinity;
import dev.slipway.init.ranks.Run;
import dev.slipway.init.rendezvous.ElectionResult;
import dev.slipway.init.topology.CpuList;
import dev.slipway.launch.Launch;
import dev.slipway.run.LogNames;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The way from the command line to the workload. */
public final class HandOff {
  private HandOff() {}

  public static void perform(Launcher launcher, Options options, InputStream announcement) {
    File report = options.directory("--report");
    if (report != null) {
      launcher.reportInto(
          report,
          launcher.hostName().replace('/', '_')
              + "-"
              + launcher.process()
              + "-"
              + System.nanoTime());
    }
    TaskRequest request = TaskRequest.read(launcher, options);
    List<String> command = request.command();
    if (command.isEmpty() && !options.has("--entry-point")) {
      throw new InitFailure("no command: give -- COMMAND or --launch FILE; see --help");
    }
    TaskOutput output = prepare(launcher, request);
    Environment env = enterDirectory(launcher, options, request.env());
    TaskBinding binding = request.bind();
    ElectionResult elected = new Election(launcher, request, env, output, announcement).hold();

    Variables variables = Variables.of(request, binding, elected);
    if (!request.rendezvous().talksToNobody()) {
      variables.set().putAll(request.addresses().glooVariables(elected.coordinator()));
    }
    if (options.has("--pod")) {
      PodEnvironment.yieldTo(TaskRequest.ofTheJob(options), variables.set());
    }
    if (request.launch().serves() && request.task().rank() == 0) {
      variables.set().putAll(ReplicaAddress.choose(launcher));
    }
    pin(launcher, binding, request.warnings());
    checkHandler(launcher, request, elected);
    if (!options.has("--quiet")) {
      for (String warning : request.warnings()) {
        launcher.say("warning: " + warning);
      }
      launcher.say(Reports.placement(request, binding, elected.coordinator()));
    }
    Map<String, String> set = new LinkedHashMap<>(variables.set());
    if (request.task().run().source() == Run.Source.SLURM) {
      set.put(Derived.VARIABLE, Derived.of(env, set));
    }
    env = env.with(set, variables.unset());
    command = options.has("--launch") ? env.expand(command) : command;
    launcher.run(
        options.has("--entry-point") ? Image.command(options, command) : command,
        env.entries(),
        "rank-" + request.task().rank(),
        Reports.rank(request, binding, variables.set()));
  }

  /** Runs a command beside a task, in an environment that is given and not derived. */
  public static void execOnly(Launcher launcher, Options options) {
    if (options.command().isEmpty()) {
      throw new InitFailure("no command: give -- COMMAND; see --help");
    }
    Environment env = enterDirectory(launcher, options, TaskRequest.environment(launcher, options));
    Reports.visitor(options, env.text("SLURMD_NODENAME"), launcher.process());
    launcher.run(options.command(), env.entries(), "", "");
  }

  /** Runs the watchdog's command in the environment that it is given, which is the workload's. */
  public static void diagnose(Launcher launcher, List<String> words) {
    Environment env = new Environment(launcher.environment());
    List<String> command = env.expand(words);
    if (command.isEmpty()) {
      throw new InitFailure("diagnose takes -- COMMAND");
    }
    launcher.say("diagnosing process " + env.text("SLIPWAY_PID") + " with " + command.get(0));
    launcher.run(command, env.entries(), "", "");
  }

  /** Sets up supervision and output first, so that whatever fails later is in the task's log. */
  private static @Nullable TaskOutput prepare(Launcher launcher, TaskRequest request) {
    if (request.options().has("--launch") || request.options().has("--report")) {
      Launch launch = request.launch();
      launcher.supervise(
          launch.graceSeconds(),
          signal("checkpoint.signal", launch.checkpointSignal()),
          signal("checkpoint.orElse", launch.otherSignal()),
          launch.warningSeconds());
    }
    TaskOutput output = TaskOutput.of(request);
    if (output != null) {
      Launch.Role role = request.role();
      String name = LogNames.ofTask(request.task().rank(), role == null ? null : role.name());
      launcher.describe(
          Launcher.Party.TASK,
          Reports.identity(request.task()) + output.redirect(launcher, Launcher.Party.TASK, name));
    }
    watch(launcher, request, output != null);
    return output;
  }

  private static int signal(String field, @Nullable String name) {
    return name == null ? 0 : Signals.number(field, name);
  }

  private static void watch(Launcher launcher, TaskRequest request, boolean hasLog) {
    Launch launch = request.launch();
    boolean first = request.task().rank() == 0;
    if (launch.watchdog() != null) {
      if (!hasLog) {
        throw new InitFailure("a watchdog reads the tasks' logs: give --logs or output.directory");
      }
      launcher.watch(launch.watchdog(), first, launch.savingSeconds());
    }
    File report = request.options().file("--report");
    if (report != null) {
      launcher.lease(RestartPolicy.LEASE_SECONDS, report + "/ended", launch.inPlace());
    }
  }

  /** The first task of each role stands for the others, and one warning is enough for a run. */
  private static void checkHandler(Launcher launcher, TaskRequest request, ElectionResult elected) {
    File record = request.options().file("--unhandled");
    File notify = request.options().file("--notify");
    if (record == null || notify == null || request.launch().checkpointSignal() == null) {
      return;
    }
    int rank = request.task().rank();
    int place = request.role() == null ? rank : request.roles().seat(elected.rankZeroNode()).rank();
    if (place == 0 && !record.exists()) {
      launcher.checkHandler(rank, record, notify);
    }
  }

  private static Environment enterDirectory(Launcher launcher, Options options, Environment env) {
    File directory =
        options.has("--image-workdir") ? Image.directory(options) : options.directory("--workdir");
    if (directory == null) {
      return env;
    }
    launcher.enter(directory);
    return env.with(Map.of("PWD", directory.getPath()), List.of());
  }

  private static void pin(Launcher launcher, TaskBinding binding, List<String> warnings) {
    try {
      if (binding.narrowsCpus()) {
        Affinity.set(launcher.process(), binding.cpus());
      }
    } catch (IOException e) {
      warnings.add(
          "cannot set the affinity to CPUs "
              + CpuList.format(binding.cpus())
              + ": "
              + e.getMessage());
    }
  }
}
