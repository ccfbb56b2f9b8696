package dev.slipway.init;

import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Options;
import dev.slipway.init.job.JobCommand;
import dev.slipway.init.launcher.Launcher;
import dev.slipway.init.rendezvous.Addresses;
import dev.slipway.init.task.GpusCommand;
import dev.slipway.init.task.HandOff;
import dev.slipway.init.task.Plan;
import dev.slipway.init.task.Questions;
import dev.slipway.init.task.ServiceFailure;
import dev.slipway.init.task.TaskRequest;
import dev.slipway.init.tunnel.TunnelCommand;
import dev.slipway.slurm.HostList;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.util.List;

/** The JVM's half of {@code slipway-init}. */
public final class Main {
  private static final int PRINT_CHARS = 1 << 16;
  private static final String USAGE =
      """
      slipway-init [OPTION]... -- COMMAND [ARG]...   set up, then become COMMAND
      slipway-init plan [OPTION]...                  print what it would do, as JSON
      slipway-init hosts LIST                        expand a Slurm host list
      slipway-init address                           print the address by which other nodes reach this one
      slipway-init gpus                              print each NVIDIA GPU's use and memory
      slipway-init exec [OPTION]... -- COMMAND ...   apply only --env-file and --workdir
      slipway-init job RECORDS WORKDIR [ARG]...      see a SlurmJob through, as its batch script
      slipway-init tunnel [SOCKET PORT]              carry the operator's connections to this node
      slipway-init recipients PID SIGNAL             list those under PID that handle the signal

        --cpus auto|all|skip|N|LIST:LIST:...   this task's CPUs
        --gpus auto|all|skip|N                 this task's GPUs
        --local-rank task|device               what LOCAL_RANK counts
        --port auto|N|N+|jax                   the coordinator's port
        --interface NAME                       take the coordinator's address from this interface
        --host-suffix TEXT                     add this to host names
        --rendezvous auto|tcp|none|DIRECTORY   how the ranks learn the coordinator
        --timeout SECONDS                      how long they wait for it (300)
        --tf-config                            set TF_CONFIG too
        --quiet                                no placement line and no warnings
        --local-id N --local-size N            on a workstation: worker N of so many
        --launch FILE                          roles, a service and output, in place of COMMAND
        --env-file FILE                        NUL-terminated NAME=value entries to add
        --workdir DIR                          run the workload there
        --image-config FILE                    the OCI configuration of the image that this runs in
        --image-workdir DIR                    in place of --workdir, from the image's WORKDIR
        --entry-point                          run the image's entry point, with COMMAND for its CMD
        --pod HOME                             as a Pod's container; HOME is the login's, which is not there
        --logs DIR                             append each task's output to a file there
        --report DIR, --notify FILE            leave records for the operator
        --unhandled FILE                       record there that the checkpoint signal has no handler
        --sysroot DIR                          read /sys and /proc under DIR

      Exit status: the workload's; 125 for the init's own failure; 126 and 127 as in a shell.
      """;

  private Main() {}

  /** Called from src/main/c/host/host.c, with the launcher's two pipes and the service's. */
  public static void serve(
      FileDescriptor replies, FileDescriptor orders, FileDescriptor announcement) {
    Launcher launcher = new Launcher(new FileInputStream(replies), new FileOutputStream(orders));
    try {
      dispatch(launcher, new FileInputStream(announcement));
    } catch (ServiceFailure e) {
      launcher.fail(Launcher.Party.SERVICE, e.exitCode(), e.getMessage());
    } catch (InitFailure e) {
      launcher.fail(Launcher.Party.TASK, InitFailure.EXIT_CODE, e.getMessage());
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      launcher.fail(Launcher.Party.TASK, InitFailure.EXIT_CODE, "internal error: " + e);
    }
  }

  private static void dispatch(Launcher launcher, InputStream announcement) {
    List<String> words = launcher.arguments();
    String first = words.isEmpty() ? "" : words.get(0);
    List<String> rest = words.subList(Math.min(1, words.size()), words.size());
    if (first.startsWith("job")) {
      launcher.exit(JobCommand.run(launcher, words));
      return;
    }
    String answer = Questions.answer(launcher, words);
    if (answer != null) {
      finish(launcher, answer);
      return;
    }
    switch (first) {
      case "hosts" -> printHosts(launcher, rest);
      case "address" -> finish(launcher, Addresses.ofThisNode(launcher.hostName()) + "\n");
      case "tunnel" -> {
        TunnelCommand.run(launcher, rest);
        launcher.exit(0);
      }
      case "diagnose" -> HandOff.diagnose(launcher, new Options(rest, "").command());
      case "plan", "gpus", "exec" -> withOptions(launcher, first, rest, announcement);
      default -> withOptions(launcher, "", words, announcement);
    }
  }

  private static void withOptions(
      Launcher launcher, String verb, List<String> words, InputStream announcement) {
    Options options = new Options(words, launcher.directory());
    if (options.has("--help")) {
      finish(launcher, USAGE);
      return;
    }
    switch (verb) {
      case "plan" -> finish(launcher, Plan.of(TaskRequest.read(launcher, options)));
      case "gpus" -> finish(launcher, GpusCommand.run(TaskRequest.environment(launcher, options)));
      case "exec" -> HandOff.execOnly(launcher, options);
      default -> HandOff.perform(launcher, options, announcement);
    }
  }

  private static void finish(Launcher launcher, String output) {
    launcher.print(output);
    launcher.exit(0);
  }

  private static void printHosts(Launcher launcher, List<String> words) {
    if (words.size() != 1) {
      throw new InitFailure("hosts takes one list, and was given " + words.size());
    }
    List<String> hosts;
    try {
      hosts = HostList.parse(words.get(0));
    } catch (IllegalArgumentException e) {
      throw new InitFailure(String.valueOf(e.getMessage()));
    }
    StringBuilder lines = new StringBuilder();
    for (String host : hosts) {
      if (lines.append(host).append('\n').length() >= PRINT_CHARS) {
        launcher.print(lines.toString());
        lines.setLength(0);
      }
    }
    finish(launcher, lines.toString());
  }
}
