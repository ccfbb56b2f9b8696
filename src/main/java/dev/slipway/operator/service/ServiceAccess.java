package dev.slipway.operator.service;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmClusterSpec;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.api.SlurmService;
import dev.slipway.operator.logins.AccessRegistry;
import dev.slipway.operator.logins.AccessRules;
import dev.slipway.operator.logins.ClusterAccess;
import dev.slipway.remote.Reason;
import dev.slipway.service.Route;
import dev.slipway.service.ServiceReport;
import dev.slipway.site.SiteFacts;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the SlurmClusters allow a service, and the gateway's way to each of its replicas. */
record ServiceAccess(AccessRegistry registry) {
  /** A reason for which the service's replicas are ended. */
  static final String NOT_ALLOWED = "NotAllowed";

  ServiceReport.@Nullable Obstacle obstacle(SlurmService service) {
    try {
      ClusterAccess entry =
          registry.of(
              service.getMetadata().getNamespace(),
              service.getSpec().template().spec().path("cluster").textValue());
      if (entry.isDisabled()) {
        return new ServiceReport.Obstacle(Reason.NoAccess.name(), entry.whyDisabled());
      }
      if (entry.isInteractive()) {
        return new ServiceReport.Obstacle(
            Reason.LoginRequired.name(),
            "A service needs a key: run `kubectl slurm login USER --key`.");
      }
      return allowsServices(entry)
          ? null
          : new ServiceReport.Obstacle(
              NOT_ALLOWED,
              "The SlurmCluster %s does not have allowServices: true."
                  .formatted(entry.clusterName()));
    } catch (AccessRules.NoAccess e) {
      return new ServiceReport.Obstacle(e.blocker().reason().name(), e.blocker().message());
    }
  }

  /** An operator that has just started has not heard from the cluster, and keeps what it had. */
  Optional<Route.Backend> backend(SlurmJob job, List<Route.Backend> before) {
    SlurmJobStatus status = job.status();
    String name = job.getMetadata().getName();
    String directory = status.directory();
    String jobId = status.jobId();
    if (status.phase() != Phase.Running || directory == null || jobId == null) {
      return Optional.empty();
    }
    ClusterAccess entry;
    try {
      entry = registry.of(job);
    } catch (AccessRules.NoAccess e) {
      return Optional.empty();
    }
    SiteFacts facts = entry.facts();
    Optional<String> initDir =
        facts != null
            ? Optional.of(facts.initDir())
            : before.stream()
                .filter(known -> known.job().equals(name))
                .map(known -> known.entrance().initDir())
                .findFirst();
    SlurmClusterSpec cluster = entry.cluster().getSpec();
    ClusterAccess.KeyPlace key = entry.keyPlace();
    return initDir
        .filter(any -> allowsServices(entry) && entry.login() != null && !entry.isInteractive())
        .map(
            init ->
                new Route.Backend(
                    name,
                    directory,
                    jobId,
                    job.annotation(SlurmService.DRAINING_SINCE) != null,
                    new Route.Entrance(
                        cluster.ssh(),
                        entry.user(),
                        key.secret(),
                        key.name(),
                        requireNonNullElse(cluster.slurmCluster(), ""),
                        init)));
  }

  private static boolean allowsServices(ClusterAccess entry) {
    return Boolean.TRUE.equals(entry.cluster().getSpec().allowServices());
  }
}
