package dev.slipway.operator.apiserver;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.SlurmJob;
import dev.slipway.operator.logins.ClusterAccess;
import dev.slipway.operator.logins.SelfService;
import dev.slipway.site.ssh.Person;
import dev.slipway.transfer.stream.Frame;
import dev.slipway.transfer.stream.FrameWriter;
import io.fabric8.kubernetes.client.KubernetesClient;
import jakarta.inject.Singleton;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/** The subresources {@code login}, {@code logout} and {@code purge}. */
@Singleton
final class Accounts {
  private final KubernetesClient client;
  private final Targets targets;
  private final SelfService selfService;

  Accounts(KubernetesClient client, Targets targets, SelfService selfService) {
    this.client = client;
    this.targets = targets;
    this.selfService = selfService;
  }

  /** Without an upgrade it names the cluster, after which the SlurmLogin must be named. */
  void logIn(String namespace, Exchange exchange) throws IOException {
    ClusterAccess entry = ownEntry(namespace, exchange);
    if (exchange.header("Upgrade").isEmpty()) {
      exchange.reply(Map.of("cluster", entry.clusterName()));
      return;
    }
    exchange.upload(
        outlet -> {
          Instant end =
              selfService.logIn(entry, namespace, new Caller(exchange.frames(), outlet.frames()));
          outlet.notice(
              "logged in to %s until %s"
                  .formatted(entry.clusterName(), end.truncatedTo(ChronoUnit.SECONDS)));
          return 0;
        });
  }

  void logOut(String namespace, Exchange exchange) throws IOException {
    ClusterAccess entry = ownEntry(namespace, exchange);
    selfService.logOut(entry, namespace);
    exchange.succeed("logged out of " + entry.clusterName());
  }

  void purge(String namespace, Exchange exchange) throws IOException {
    ClusterAccess entry = targets.entry(namespace, exchange.text("cluster"));
    for (SlurmJob job : client.resources(SlurmJob.class).inNamespace(namespace).list().getItems()) {
      String cluster = requireNonNullElse(job.status().cluster(), entry.clusterName());
      if (!job.status().finished() && cluster.equals(entry.clusterName())) {
        throw new ApiError(
            ApiError.Reason.Conflict,
            job.getMetadata().getName() + " has not ended: cancel or delete it first");
      }
    }
    String stateDir = Targets.facts(entry).stateDir();
    exchange.stream(
        outlet -> {
          Targets.login(entry).access().purge(stateDir);
          outlet.notice("removed Slipway's files from " + stateDir);
          return 0;
        });
  }

  private ClusterAccess ownEntry(String namespace, Exchange exchange) {
    ClusterAccess entry = targets.entry(namespace, exchange.text("cluster"));
    if (!entry.isSelfService()) {
      throw new ApiError(
          ApiError.Reason.Forbidden,
          "the login of %s on %s is the administrator's, since its access entry has no selfService"
              .formatted(namespace, entry.clusterName()));
    }
    return entry;
  }

  private record Caller(InputStream in, FrameWriter out) implements Person {
    @Override
    public byte[] askAgent(byte[] message) throws IOException {
      out.send(Frame.Kind.AGENT, message, 0, message.length);
      return next(Frame.Kind.AGENT).bytes();
    }

    @Override
    public void show(String text) throws IOException {
      out.send(Frame.Kind.NOTICE, text);
    }

    @Override
    public String answer(String prompt, boolean echo) throws IOException {
      out.send(echo ? Frame.Kind.PROMPT : Frame.Kind.SECRET_PROMPT, prompt);
      return next(Frame.Kind.DATA).text();
    }

    private Frame next(Frame.Kind wanted) throws IOException {
      Frame frame = Frame.read(in);
      if (frame == null || frame.kind() != wanted) {
        throw new EOFException("the caller has gone");
      }
      return frame;
    }
  }
}
