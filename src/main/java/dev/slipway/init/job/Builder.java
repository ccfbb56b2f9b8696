package dev.slipway.init.job;

import static java.util.Objects.requireNonNull;

import dev.slipway.attempt.JobLog;
import dev.slipway.attempt.LogTail;
import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.launcher.Signals;
import dev.slipway.launch.JobSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives an attempt its {@code spec.build}: one that is finished, one that another job is making, or
 * a new one. It runs between {@code setup} and the workload.
 *
 * @param platform the architecture and the image
 * @param entry srun's options and the words that lead into the container, and last the init
 */
record Builder(
    BatchStart job,
    Host host,
    Disk disk,
    int attempt,
    Path source,
    String platform,
    List<String> entry) {
  private static final int STOPPED = InitFailure.EXIT_CODE;
  private static final int ENV_BYTES = 4 << 20;
  private static final int TIDY_SECONDS = 600;

  /** An image need not have bash. */
  private static final String IN_A_SHELL =
      "command -v bash >/dev/null && exec bash -e \"$0\"; exec sh -e \"$0\"";

  /** Returns 0 once the build's variables are among the run's secrets. */
  int run() {
    Waiter waiter = new Waiter(host, false);
    try {
      BuildStore.State state = obtain(waiter);
      if (state instanceof BuildStore.Ready ready) {
        name(ready.output());
        return 0;
      }
      return state instanceof BuildStore.Failed failed ? fail(waiter, failed.message()) : STOPPED;
    } catch (IOException | UncheckedIOException e) {
      return fail(waiter, String.valueOf(e.getMessage()));
    }
  }

  private BuildStore.State obtain(Waiter waiter) throws IOException {
    BuildInputs inputs = BuildInputs.find(source, settings().inputs());
    String digest = inputs.digest(recipe());
    String folder = job.directory().builds() + "/" + digest;
    BuildStore store = new BuildStore(disk, folder, job.directory().key());
    BuildStore.State state = store.look(host.millis());
    if (state instanceof BuildStore.UnderWay) {
      waiter.say("waiting for another job to finish the build " + digest);
    }
    while (state instanceof BuildStore.UnderWay && !waiter.terminated()) {
      waiter.sleep(2000);
      state = store.look(host.millis());
    }
    if (state instanceof BuildStore.Failed failed) {
      host.log(failed.lastLines());
    }
    if (!(state instanceof BuildStore.Ours ours)) {
      return state;
    }
    waiter.say("building " + digest);
    try {
      name(BuildStore.output(ours.claim()));
      if (!inputs.copyTo(Path.of(ours.claim(), "in")).digest(recipe()).equals(digest)) {
        throw new IOException("build.inputs changed while they were being read");
      }
      return make(waiter, store, ours.claim());
    } catch (IOException e) {
      store.abandon(ours.claim());
      throw e;
    }
  }

  private BuildStore.State make(Waiter waiter, BuildStore store, String claim) throws IOException {
    String output = BuildStore.output(claim);
    disk.makeDirectories(output);
    disk.write(claim + "/script", 0, settings().script());
    long logStart = disk.size(job.stderr());
    Integer code = attend(waiter, store, claim);
    String log = disk.read(job.stderr(), logStart, LogTail.READ_BYTES);
    if (code != null && code == 0 && tidy("chmod", "-R", "a-w", output)) {
      store.finish(claim);
      return new BuildStore.Ready(output);
    }
    // Slurm signals the job's steps and its batch script in either order.
    waiter.sleep(code == null ? 0 : 500);
    if (waiter.terminated() || (isInContainer() && new JobLog(log).lacksController())) {
      store.abandon(claim);
      return new BuildStore.UnderWay();
    }
    // First, since the output may be what has filled the disk.
    tidy("rm", "-rf", output, claim + "/in");
    BuildStore.Failed failed =
        new BuildStore.Failed(
            Objects.equals(code, 0)
                ? "it cannot be made read-only"
                : "its script exited with code " + code,
            new RecordWriter(job, disk).tail(log));
    store.fail(claim, failed);
    return failed;
  }

  /** The script's exit code, or null if the job is being stopped. */
  private @Nullable Integer attend(Waiter waiter, BuildStore store, String claim)
      throws IOException {
    Environment env = isInContainer() ? SlurmCommands.forSteps(job.env()) : job.env();
    int process = host.start(Host.Kind.STEP, command(claim), env);
    while (true) {
      store.beat(claim, host.millis());
      Host.Event event = waiter.next(BuildStore.HEARTBEAT_MILLIS);
      if (event instanceof Host.Exited exit) {
        host.kill(-process, Signals.KILL);
        return exit.code();
      }
      if (event != null && Waiter.isTerm(event)) {
        host.kill(-process, Signals.TERM);
        return null;
      }
    }
  }

  private List<String> command(String claim) {
    List<String> words = new ArrayList<>(entry);
    words.addAll(List.of("exec", "--workdir", claim + "/in"));
    for (String file : List.of("build.env", own("build-variables"), own("setup"), own("built"))) {
      if (disk.exists(secret(file))) {
        words.addAll(List.of("--env-file", secret(file)));
      }
    }
    words.addAll(List.of("--", "/bin/sh", "-c", IN_A_SHELL, claim + "/script"));
    return isInContainer() ? SlurmCommands.step(List.of(job.node()), words) : words;
  }

  /** The sweep spares a build that is named there, and the run's end removes the name. */
  private void name(String output) throws IOException {
    disk.makeDirectories(job.directory().secrets());
    disk.remove(secret(own("built")));
    disk.write(secret(own("built")), 0, "SLIPWAY_BUILD=" + output + "\0PATH^=" + output + "/bin\0");
  }

  private int fail(Waiter waiter, String why) {
    waiter.say("the build failed: " + why);
    new RecordWriter(job, disk).keepBuildFailure(attempt, why);
    return STOPPED;
  }

  private List<String> recipe() {
    return List.of(
        settings().script(),
        settings().setupDigest(),
        platform,
        disk.read(secret("build.env"), 0, ENV_BYTES),
        disk.read(secret(own("build-variables")), 0, ENV_BYTES));
  }

  private boolean tidy(String... command) {
    return Objects.equals(
        host.run(List.of(List.of(command)), job.env(), TIDY_SECONDS, false).get(0).code(), 0);
  }

  private boolean isInContainer() {
    return entry.size() > 1;
  }

  private JobSettings.Recipe settings() {
    return requireNonNull(job.settings().build());
  }

  private String own(String file) {
    return file + "." + job.element();
  }

  private String secret(String file) {
    return job.directory().secrets() + "/" + file;
  }
}
