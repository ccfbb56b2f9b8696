package dev.slipway.operator.subresources;

import static java.util.Objects.requireNonNull;

import dev.slipway.api.SlurmJob;
import dev.slipway.operator.AccessRegistry;
import dev.slipway.operator.AccessRules;
import dev.slipway.operator.ClusterAccess;
import dev.slipway.site.SiteClient;
import dev.slipway.site.access.LoginAccess;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import jakarta.inject.Singleton;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/** Finds the job that a request names, and the users' part of its login. */
@Singleton
final class Targets {
  private final KubernetesClient client;
  private final AccessRegistry accounts;
  private final Map<SiteClient, LoginAccess> access =
      Collections.synchronizedMap(new WeakHashMap<>());

  Targets(KubernetesClient client, AccessRegistry accounts) {
    this.client = client;
    this.accounts = accounts;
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

  ClusterAccess account(SlurmJob job) {
    try {
      return accounts.of(job);
    } catch (AccessRules.NoAccess e) {
      throw new ApiError(ApiError.Reason.Forbidden, String.valueOf(e.getMessage()));
    }
  }

  static SiteClient login(ClusterAccess account) {
    SiteClient login = account.login();
    if (login == null) {
      throw new ApiError(
          ApiError.Reason.ServiceUnavailable, requireNonNull(account.fault()).message());
    }
    return login;
  }

  LoginAccess access(ClusterAccess account) {
    boolean hasLoginShell = account.cluster().getSpec().local() == null;
    return access.computeIfAbsent(
        login(account), login -> new LoginAccess(login.transport(), hasLoginShell));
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
