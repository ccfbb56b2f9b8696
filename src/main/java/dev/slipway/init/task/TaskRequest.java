package dev.slipway.init.task;

import dev.slipway.init.binding.TaskBinding;
import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Options;
import dev.slipway.init.launcher.Launcher;
import dev.slipway.init.ranks.Ranks;
import dev.slipway.init.ranks.Roles;
import dev.slipway.init.ranks.Task;
import dev.slipway.init.rendezvous.Addresses;
import dev.slipway.init.rendezvous.Rendezvous;
import dev.slipway.launch.Launch;
import dev.slipway.launch.LaunchFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a task was asked to do, read and checked.
 *
 * @param warnings gathered along the way
 */
public record TaskRequest(
    Options options,
    Environment env,
    Launch launch,
    Task task,
    Addresses addresses,
    Rendezvous rendezvous,
    List<String> warnings) {

  public static TaskRequest read(Launcher launcher, Options options) {
    Environment env = Derived.withoutAnotherJobs(environment(launcher, options));
    List<String> warnings = new ArrayList<>();
    Task task = Ranks.of(options, env, launcher.hostName(), launcher.user(), warnings);
    launcher.describe(Launcher.Party.TASK, Reports.identity(task));
    Launch launch = launch(options);
    options.defaultTo(launch.options());
    Addresses addresses = new Addresses(options, env, task, launcher.hostName());
    return new TaskRequest(
        options,
        env,
        launch,
        task,
        addresses,
        new Rendezvous(options, env, task, addresses),
        warnings);
  }

  public static Environment environment(Launcher launcher, Options options) {
    Environment env = new Environment(launcher.environment());
    if (options.has("--launch") && options.has("--report")) {
      // A profile, an image or a runtime's hook may set these, and none of them speaks for the job.
      env = env.with(Map.of(), List.of("MASTER_ADDR", "MASTER_PORT", "OMP_NUM_THREADS"));
    }
    if (!options.has("--pod")) {
      return withFiles(env, options);
    }
    env = PodEnvironment.base(env, options.text("--pod", ""), launcher.hostName());
    return PodEnvironment.withOwnGpus(env, ofTheJob(options), withFiles(env, options));
  }

  /** Only the variables that the files set. */
  static Environment ofTheJob(Options options) {
    return withFiles(new Environment(List.of()), options);
  }

  private static Environment withFiles(Environment base, Options options) {
    Environment env = base;
    for (String path : options.envFiles()) {
      env = env.withFile(path, options.read("--env-file", path));
    }
    return env;
  }

  private static Launch launch(Options options) {
    if (!options.has("--launch")) {
      return Launch.of(options.command());
    }
    String path = options.text("--launch", "");
    if (!options.command().isEmpty()) {
      throw InitFailure.of("--launch", path, "it takes the place of a command, but one was given");
    }
    try {
      return LaunchFile.parse(options.read("--launch", path));
    } catch (IllegalArgumentException e) {
      throw new InitFailure("--launch \"" + path + "\"", e);
    }
  }

  Roles roles() {
    return new Roles(launch.roles(), task);
  }

  Launch.@Nullable Role role() {
    return launch.roles().isEmpty() ? null : roles().own();
  }

  List<String> command() {
    Launch.Role role = role();
    return role == null ? launch.command() : role.command();
  }

  TaskBinding bind() {
    return TaskBinding.of(options, task, env, warnings);
  }
}
