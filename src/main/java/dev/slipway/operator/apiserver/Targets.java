package dev.slipway.operator.apiserver;

import static java.util.Objects.requireNonNull;

import dev.slipway.api.SlurmJob;
import dev.slipway.operator.logins.AccessRegistry;
import dev.slipway.operator.logins.AccessRules;
import dev.slipway.operator.logins.ClusterAccess;
import dev.slipway.operator.logins.Login;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.site.SiteFacts;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the job that a request names, and its login. */
@Singleton
final class Targets {
  private final KubernetesClient client;
  private final AccessRegistry registry;

  Targets(KubernetesClient client, AccessRegistry registry) {
    this.client = client;
    this.registry = registry;
  }

  Target find(String namespace, String name) {
    SlurmJob job = client.resources(SlurmJob.class).inNamespace(namespace).withName(name).get();
    if (job == null) {
      throw new ApiError(
          ApiError.Reason.NotFound, "slurmjobs.slipway.dev \"" + name + "\" not found");
    }
    if (job.getSpec().managedElsewhere()) {
      throw new ApiError(
          ApiError.Reason.Conflict, name + " is managed by " + job.getSpec().managedBy());
    }
    return new Target(this, job);
  }

  /** The same, for a request that starts or brings something. */
  Target enabled(String namespace, String name) {
    Target target = find(namespace, name);
    requireEnabled(entry(target.job()));
    return target;
  }

  FileArea enabledHome(String namespace, @Nullable String cluster) throws IOException {
    ClusterAccess entry = entry(namespace, cluster);
    requireEnabled(entry);
    return FileArea.home(entry);
  }

  private static void requireEnabled(ClusterAccess entry) {
    if (entry.isDisabled()) {
      throw new ApiError(ApiError.Reason.Forbidden, entry.whyDisabled());
    }
  }

  ClusterAccess entry(SlurmJob job) {
    try {
      return registry.of(job);
    } catch (AccessRules.NoAccess e) {
      throw ApiError.of(e);
    }
  }

  ClusterAccess entry(String namespace, @Nullable String cluster) {
    try {
      return registry.of(namespace, cluster);
    } catch (AccessRules.NoAccess e) {
      throw ApiError.of(e);
    }
  }

  FileArea home(String namespace, @Nullable String cluster) throws IOException {
    return FileArea.home(entry(namespace, cluster));
  }

  static Login login(ClusterAccess entry) {
    Login login = entry.login();
    if (login == null) {
      throw new ApiError(
          ApiError.Reason.ServiceUnavailable, requireNonNull(entry.fault()).message());
    }
    return login;
  }

  /** A standby replica has not asked the login node anything, so it asks now. */
  static SiteFacts facts(ClusterAccess entry) throws IOException {
    SiteFacts known = entry.facts();
    return known != null ? known : login(entry).client().probe();
  }

  /** Why the operator cannot reach the job's cluster, if it cannot. */
  @Nullable BlockingCondition blocker(SlurmJob job) {
    try {
      return registry.of(job).blocker();
    } catch (AccessRules.NoAccess e) {
      return e.blocker();
    }
  }

  void annotate(SlurmJob job, String name, String value) {
    // With the UID, the patch cannot land on a later job of the same name.
    Map<String, Object> metadata =
        Map.of("uid", job.getMetadata().getUid(), "annotations", Map.of(name, value));
    client
        .resource(job)
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            client.getKubernetesSerialization().asJson(Map.of("metadata", metadata)));
  }
}
