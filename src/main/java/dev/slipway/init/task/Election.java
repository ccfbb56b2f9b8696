package dev.slipway.init.task;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.launcher.Launcher;
import dev.slipway.init.ranks.Task;
import dev.slipway.init.rendezvous.ElectionResult;
import dev.slipway.init.rendezvous.Endpoint;
import dev.slipway.init.rendezvous.Rendezvous;
import dev.slipway.launch.Launch;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Rank 0 decides on the coordinator, with its service if there is one; the others learn of it.
 *
 * @param env the environment before anything is derived
 */
record Election(
    Launcher launcher,
    TaskRequest request,
    Environment env,
    @Nullable TaskOutput output,
    InputStream announcement) {

  ElectionResult hold() {
    Rendezvous rendezvous = request.rendezvous();
    Launch launch = request.launch();
    boolean lifeline = launch.needsLifeline();
    if (lifeline && rendezvous.talksToNobody() && request.task().worldSize() > 1) {
      throw new InitFailure(
          "--rendezvous \"none\": a service, completesWith, a watchdog and restarts in place need the tasks to talk");
    }
    Launch.Role role = request.role();
    if (role != null && role.name().equals(launch.completesWith())) {
      launcher.decideCompletion();
    }
    if (!lifeline && (rendezvous.talksToNobody() || rendezvous.isSettled())) {
      return announce(rendezvous.assumed(request.warnings()));
    }
    if (request.task().rank() != 0) {
      return follow(rendezvous.fetch(launch.service() != null));
    }
    ElectionResult elected;
    try {
      elected = decide(lifeline);
    } catch (InitFailure | ServiceFailure e) {
      rendezvous.publishFailure(String.valueOf(e.getMessage()));
      throw e;
    }
    rendezvous.publish(elected);
    return announce(elected);
  }

  private ElectionResult announce(ElectionResult elected) {
    if (request.task().rank() == 0) {
      Reports.coordinator(request.options(), elected.coordinator());
    }
    return elected;
  }

  private ElectionResult follow(ElectionResult elected) {
    ElectionResult.Lifeline lifeline = elected.lifeline();
    if (lifeline != null) {
      launcher.join(
          lifeline.token(),
          request.addresses().numeric(lifeline.endpoint().host(), elected.rankZeroNode()),
          lifeline.endpoint().port(),
          request.rendezvous().seconds());
    }
    return elected;
  }

  private ElectionResult decide(boolean needsLifeline) {
    String host = request.rendezvous().ownHost(request.warnings());
    ElectionResult.Lifeline lifeline = needsLifeline ? listen(host) : null;
    Endpoint coordinator = new Endpoint(host, request.rendezvous().freePort(launcher.process()));
    Launch.Service service = request.launch().service();
    if (service != null) {
      coordinator =
          new ServiceStart(launcher, request, service, announcement)
              .ready(env, output, coordinator);
    }
    return new ElectionResult(coordinator, request.task().node(), lifeline);
  }

  private ElectionResult.Lifeline listen(String host) {
    String role = request.launch().completesWith();
    int deciders = role == null ? 0 : request.roles().size(role);
    if (role != null && deciders == 0) {
      throw InitFailure.of("completesWith", role, "no task has that role");
    }
    Task task = request.task();
    String token = ElectionResult.Lifeline.newToken();
    int port =
        launcher.listen(
            token, task.nodes() == 1, task.worldSize(), deciders, request.rendezvous().seconds());
    return new ElectionResult.Lifeline(new Endpoint(host, port), token);
  }
}
