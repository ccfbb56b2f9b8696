package dev.slipway.launch;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.attempt.Cause;
import dev.slipway.attempt.RestartPolicy;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The part of a launch file that is for {@code slipway-init job}. Text is held as bytes, one to a
 * char.
 *
 * @param init the folder that holds the init for each architecture
 * @param slurmCluster for -M, or nothing
 * @param script null for a job that has a command or roles
 * @param restart null for a script that leaves requeueing to Slurm
 * @param nodes how many an attempt uses, where there are spares; else 0
 * @param tasks how many those run
 * @param exclude the nodes that the job itself keeps off, or nothing
 * @param nodeCheck empty where there is none
 * @param perElement whether the element has a folder of its own
 * @param packing null unless the job is an allocation of a packed array
 * @param kept null unless the job runs in a kept allocation
 */
public record JobSettings(
    String init,
    String slurmCluster,
    @Nullable UserScript script,
    @Nullable RestartPolicy restart,
    int nodes,
    int tasks,
    String exclude,
    List<String> nodeCheck,
    int nodeCheckSeconds,
    @Nullable String checkpointSignal,
    @Nullable String firstRole,
    boolean perElement,
    @Nullable Recipe build,
    @Nullable PackSettings packing,
    @Nullable Kept kept) {

  private static final int MOST = 999_999_999;

  /**
   * A user's own batch script.
   *
   * @param countsCpu whether its own CPU time is the job's, as it is if it starts no step
   */
  public record UserScript(boolean countsCpu) {}

  /**
   * What a keeper must know of a job in its allocation.
   *
   * @param allocation the key of the allocation's run
   * @param seconds the job's time limit, or 0
   * @param leadSeconds how long before that it is to be warned, or 0
   */
  public record Kept(String allocation, int seconds, int leadSeconds, int graceSeconds) {}

  /** {@code spec.build}, but for its variables, which are among the secrets. */
  public record Recipe(String script, List<String> inputs, String setupDigest) {}

  /**
   * Reads a launch file's bytes, given one to a char.
   *
   * @throws IllegalArgumentException naming the field that is wrong
   */
  public static JobSettings parse(String json) {
    LaunchFields spec = new LaunchFields("", LaunchJson.parse(json));
    LaunchFields job =
        spec.object("job")
            .allow(
                "init",
                "slurmCluster",
                "script",
                "nodes",
                "tasks",
                "exclude",
                "nodeCheck",
                "perElement",
                "build",
                "packing",
                "kept");
    if (!spec.has("job")) {
      throw spec.wrong("job", "is missing");
    }
    LaunchFields check = job.object("nodeCheck").allow("command", "timeoutSeconds");
    List<LaunchFields> roles = spec.objects("roles");
    boolean script = job.has("script");
    return new JobSettings(
        requireNonNullElse(job.text("init"), ""),
        requireNonNullElse(job.text("slurmCluster"), ""),
        script ? new UserScript(job.object("script").flag("countsCpu")) : null,
        spec.has("restart") ? restart(spec.object("restart")) : script ? null : RestartPolicy.NEVER,
        job.number("nodes", MOST, 0),
        job.number("tasks", MOST, 0),
        requireNonNullElse(job.text("exclude"), ""),
        check.words("command"),
        check.number("timeoutSeconds", MOST, 0),
        spec.object("checkpoint").text("signal"),
        roles.isEmpty() ? null : roles.get(0).name("name"),
        job.flag("perElement"),
        job.has("build") ? recipe(job.object("build")) : null,
        job.has("packing") ? PackSettings.parse(job.object("packing")) : null,
        job.has("kept") ? kept(job.object("kept"), spec) : null);
  }

  private static Kept kept(LaunchFields kept, LaunchFields spec) {
    return new Kept(
        kept.name("allocation"),
        kept.number("seconds", Integer.MAX_VALUE, 0),
        spec.object("checkpoint").number("beforeSeconds", MOST, 0),
        spec.number("terminationGraceSeconds", MOST, 0));
  }

  private static Recipe recipe(LaunchFields build) {
    return new Recipe(
        requireNonNullElse(build.text("script"), ""),
        build.words("inputs"),
        build.name("setupDigest"));
  }

  static RestartPolicy restart(LaunchFields restart) {
    restart.allow(
        "when",
        "limit",
        "neverOnExitCodes",
        "inPlace",
        "spareNodes",
        "excludeSuspectNodes",
        "uncounted");
    return new RestartPolicy(
        causes(restart, "when"),
        restart.number("limit", MOST, 0),
        new HashSet<>(restart.numbers("neverOnExitCodes")),
        restart.flag("inPlace"),
        restart.number("spareNodes", MOST, 0),
        restart.flag("excludeSuspectNodes"),
        causes(restart, "uncounted"));
  }

  private static Set<Cause> causes(LaunchFields restart, String field) {
    Set<Cause> causes = new HashSet<>();
    for (String name : restart.words(field)) {
      Cause cause = Cause.named(name);
      if (cause == null) {
        throw restart.wrong(field, "has \"" + name + "\", which is no cause");
      }
      causes.add(cause);
    }
    return causes;
  }

  public boolean inPlace() {
    return restart != null && restart.inPlace();
  }
}
