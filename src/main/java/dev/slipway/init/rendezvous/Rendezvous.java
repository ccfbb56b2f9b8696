package dev.slipway.init.rendezvous;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Options;
import dev.slipway.init.ranks.Run;
import dev.slipway.init.ranks.Task;
import java.io.File;
import java.util.List;

/** One task's part in agreeing on the coordinator. */
public final class Rendezvous {
  private static final int DEFAULT_SECONDS = 300;
  private static final int MAX_SECONDS = 1_000_000;
  private static final int SECONDS_TO_TELL_OF_FAILURE = 2;

  private final Options options;
  private final Environment env;
  private final Task task;
  private final Addresses addresses;
  private final PortPolicy port;
  private final String mode;
  private final int seconds;

  /** Checks the options, and touches nothing. */
  public Rendezvous(Options options, Environment env, Task task, Addresses addresses) {
    this.options = options;
    this.env = env;
    this.task = task;
    this.addresses = addresses;
    port = PortPolicy.of(options, env, task.run());
    mode = options.text("--rendezvous", "auto");
    seconds = options.number("--timeout", 1, MAX_SECONDS, DEFAULT_SECONDS);
  }

  public int seconds() {
    return seconds;
  }

  public boolean talksToNobody() {
    return mode.equalsIgnoreCase("none");
  }

  /** Whether the presets leave nothing to learn. Only Slurm may put rank 0 on a later node. */
  public boolean isSettled() {
    return addresses.isPreset()
        && port.kind() == PortPolicy.Kind.PRESET
        && (task.nodes() == 1 || task.run().source() != Run.Source.SLURM);
  }

  /** The first host and the untested port. */
  public ElectionResult assumed(List<String> warnings) {
    if (task.rank() == 0 && task.node() != 0) {
      warnings.add(
          "rank 0 is not on the step's first host, and without a rendezvous the other ranks cannot know that");
    }
    return new ElectionResult(new Endpoint(addresses.assumed(), port.first()), 0, null);
  }

  public String ownHost(List<String> warnings) {
    return addresses.own(warnings);
  }

  /** Worlds of one all have the same seed, so their process ids keep them apart. */
  public int freePort(int process) {
    return port.tested(task.run().source() == Run.Source.NONE ? process : 0);
  }

  public void publish(ElectionResult elected) {
    if (task.worldSize() > 1) {
      channel().publish(elected.encode(), new Deadline(seconds));
    }
  }

  /** Under the operator srun ends the others, and their failure must not be recorded first. */
  public void publishFailure(String message) {
    if (task.worldSize() > 1 && !options.has("--report")) {
      try {
        channel()
            .publish(
                ElectionResult.encodeFailure(message),
                new Deadline(Math.min(seconds, SECONDS_TO_TELL_OF_FAILURE)));
      } catch (InitFailure expected) {
        // Those who did not come will time out; the first failure is the one to report.
      }
    }
  }

  /**
   * Rank 0 gives a service the whole time-out, and it is the one to say that the service is late.
   */
  public ElectionResult fetch(boolean afterService) {
    Deadline deadline = new Deadline(afterService ? 2 * seconds + 1 : seconds);
    return ElectionResult.decode(channel().fetch(deadline), task.nodes());
  }

  private Channel channel() {
    boolean auto = mode.equalsIgnoreCase("auto");
    File report = options.file("--report");
    if (auto && report != null) {
      return new DirectoryChannel(report, task);
    }
    if (auto || mode.equalsIgnoreCase("tcp")) {
      return new TcpChannel(task, Token.of(env), addresses.meetingHosts(), port.first());
    }
    return new DirectoryChannel(options.resolve(mode), task);
  }
}
