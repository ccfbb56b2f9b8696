package dev.slipway.init.task;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.launcher.Launcher;
import dev.slipway.init.posix.Tcp;
import dev.slipway.init.ranks.Run;
import dev.slipway.init.ranks.Task;
import dev.slipway.init.rendezvous.Deadline;
import dev.slipway.init.rendezvous.Endpoint;
import dev.slipway.launch.Launch;
import dev.slipway.run.LogNames;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Starts the coordinator service beside rank 0, and waits until it is ready. */
record ServiceStart(
    Launcher launcher, TaskRequest request, Launch.Service service, InputStream pipe) {
  private static final int LOOK_MILLIS = 20;
  private static final int LAST_LOOK_MILLIS = 1000;
  private static final int CONNECT_MILLIS = 1000;

  /** Returns where the service listens: at {@code offered}, unless it announces another place. */
  Endpoint ready(Environment env, @Nullable TaskOutput output, Endpoint offered) {
    Task task = request.task();
    String log =
        output == null ? "" : output.redirect(launcher, Launcher.Party.SERVICE, LogNames.SERVICE);
    launcher.describe(Launcher.Party.SERVICE, Reports.line("node", task.nodeName()) + log);

    Map<String, String> variables = Variables.ranks(task, task.node(), task.localRank());
    variables.putAll(Variables.coordinator(offered));
    Launch.Announce announce = service.announce();
    int descriptor = announce == null ? -1 : launcher.unusedDescriptor();
    if (announce != null) {
      variables.put(announce.fdVariable(), Integer.toString(descriptor));
    }
    if (task.run().source() == Run.Source.SLURM) {
      variables.put(Derived.VARIABLE, Derived.of(env, variables));
    }
    Environment own = env.with(variables, List.of());
    launcher.startService(own.expand(service.command()), own.entries(), descriptor);

    Deadline deadline = new Deadline(request.rendezvous().seconds());
    try {
      return announce == null
          ? accepting(offered, deadline)
          : announced(announce.format(), offered, deadline);
    } catch (InitFailure e) {
      throw new ServiceFailure(e.getMessage(), 0);
    }
  }

  private Endpoint accepting(Endpoint offered, Deadline deadline) {
    String goal = "accept a connection on port " + offered.port();
    while (!accepts("127.0.0.1", offered.port(), deadline)
        && !accepts(offered.host(), offered.port(), deadline)) {
      failIfEnded(goal);
      deadline.pause("the coordinator service to " + goal);
    }
    return offered;
  }

  private static boolean accepts(String host, int port, Deadline deadline) {
    try {
      Tcp.connect(host, port, deadline.millis(CONNECT_MILLIS)).close();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private Endpoint announced(Launch.Format format, Endpoint offered, Deadline deadline) {
    String goal = "announce its address";
    Announcement announcement = new Announcement(pipe, format);
    int exit = -1;
    while (!announcement.arrives(exit < 0 ? LOOK_MILLIS : LAST_LOOK_MILLIS)) {
      if (exit >= 0) { // a child of the service still holds the pipe
        throw ended(exit, goal);
      }
      exit = launcher.serviceExit();
      deadline.check("the coordinator service to " + goal);
    }
    if (announcement.isCutShort()) {
      Deadline exiting = new Deadline(1); // a process closes its descriptors just before it ends
      while (exit < 0 && !exiting.passed()) {
        LockSupport.parkNanos(1_000_000);
        exit = launcher.serviceExit();
      }
      throw exit >= 0
          ? ended(exit, goal)
          : new ServiceFailure(
              "the coordinator service closed its descriptor and did not " + goal, 0);
    }
    return reachable(announcement.endpoint(), offered);
  }

  private Endpoint reachable(Endpoint announced, Endpoint offered) {
    String host = announced.host();
    if (host.equals("0.0.0.0") || host.equals("::")) {
      return new Endpoint(offered.host(), announced.port());
    }
    if (request.task().nodes() > 1
        && (host.startsWith("127.") || host.equals("localhost") || host.equals("::1"))) {
      request
          .warnings()
          .add("the coordinator service announced " + host + ", which other nodes cannot reach");
    }
    return announced;
  }

  private void failIfEnded(String goal) {
    int exit = launcher.serviceExit();
    if (exit >= 0) {
      throw ended(exit, goal);
    }
  }

  private static ServiceFailure ended(int exit, String goal) {
    return new ServiceFailure(
        "the coordinator service ended with exit code " + exit + " and did not " + goal, exit);
  }
}
