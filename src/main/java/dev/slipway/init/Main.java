package dev.slipway.init;

import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Options;
import dev.slipway.init.launcher.Launcher;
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
      slipway-init gpus                              print each NVIDIA GPU's use and memory
      slipway-init exec [OPTION]... -- COMMAND ...   apply only --env-file and --workdir
      slipway-init attempt EVENT NAME=VALUE...       tell the operator's batch script what to do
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
    if (first.equals("hosts")) {
      printHosts(launcher, words);
      launcher.exit();
      return;
    }
    if (first.equals("attempt")) {
      launcher.print(AttemptCommand.run(words.subList(1, words.size())));
      launcher.exit();
      return;
    }
    String answer = Questions.answer(launcher, words);
    if (answer != null) {
      launcher.print(answer);
      launcher.exit();
      return;
    }
    if (first.equals("diagnose")) {
      HandOff.diagnose(launcher, new Options(words.subList(1, words.size()), "").command());
      return;
    }
    boolean plan = first.equals("plan");
    boolean exec = first.equals("exec");
    boolean gpus = first.equals("gpus");
    Options options =
        new Options(
            words.subList(plan || exec || gpus ? 1 : 0, words.size()), launcher.directory());
    if (options.has("--help")) {
      launcher.print(USAGE);
      launcher.exit();
    } else if (plan) {
      launcher.print(Plan.of(TaskRequest.read(launcher, options)));
      launcher.exit();
    } else if (gpus) {
      launcher.print(GpusCommand.run(TaskRequest.environment(launcher, options)));
      launcher.exit();
    } else if (exec) {
      HandOff.execOnly(launcher, options);
    } else {
      HandOff.perform(launcher, options, announcement);
    }
  }

  private static void printHosts(Launcher launcher, List<String> words) {
    if (words.size() != 2) {
      throw new InitFailure("hosts takes one list, and was given " + (words.size() - 1));
    }
    List<String> hosts;
    try {
      hosts = HostList.parse(words.get(1));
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
    launcher.print(lines.toString());
  }
}
