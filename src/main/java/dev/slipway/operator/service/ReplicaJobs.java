package dev.slipway.operator.service;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmService;
import dev.slipway.api.SlurmServiceSpec;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.operator.EventRecorder;
import dev.slipway.service.Move;
import dev.slipway.service.ReplicaManifest;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The SlurmJobs of one service, as the API server has them now. */
record ReplicaJobs(KubernetesClient client, EventRecorder recorder, SlurmService service) {
  List<SlurmJob> list() {
    return client
        .resources(SlurmJob.class)
        .inNamespace(service.getMetadata().getNamespace())
        .withLabel(SlurmService.LABEL, service.getMetadata().getName())
        .list()
        .getItems()
        .stream()
        .filter(job -> job.hasOwnerReferenceFor(service.getMetadata().getUid()))
        .toList();
  }

  void carryOut(Move move, List<SlurmJob> jobs, Instant now) {
    if (move instanceof Move.Submit submit) {
      create(ReplicaManifest.of(service, submit, template(submit.revision(), jobs)));
    } else if (move instanceof Move.NoteReady ready) {
      annotate(ready.job(), SlurmService.READY_AT, now.toString());
      announce(false, "ReplicaReady", ready.job() + " is ready.");
    } else if (move instanceof Move.Drain drain) {
      annotate(drain.job(), SlurmService.DRAINING_SINCE, now.toString());
      announce(false, "ReplicaDraining", drain.job() + " gets no new request.");
    } else if (move instanceof Move.Cancel cancel) {
      annotate(cancel.job(), SlurmJob.CANCEL, "service/" + service.getMetadata().getName());
    } else if (move instanceof Move.Forget forget) {
      job(forget.job()).delete();
    }
  }

  private SlurmServiceSpec.Template template(String revision, List<SlurmJob> jobs) {
    if (revision.equals(ReplicaManifest.revision(service))) {
      return service.getSpec().template();
    }
    return jobs.stream()
        .filter(job -> revision.equals(job.getMetadata().getLabels().get(SlurmService.REVISION)))
        .map(ReplicaManifest::templateOf)
        .findFirst()
        .orElseThrow();
  }

  private void create(JsonNode job) {
    try {
      client.raw(
          "/apis/%s/namespaces/%s/slurmjobs"
              .formatted(job.path("apiVersion").asText(), service.getMetadata().getNamespace()),
          "POST",
          job.toString());
      announce(false, "ReplicaCreated", job.at("/metadata/name").asText() + " has been created.");
    } catch (KubernetesClientException e) {
      if (e.getStatus() == null || e.getCode() == HttpURLConnection.HTTP_CONFLICT) {
        throw e;
      }
      // A quota may refuse a successor for long, and the service goes on meanwhile.
      announce(true, "FailedCreate", "A replica was refused: " + e.getStatus().getMessage());
    }
  }

  private void annotate(String name, String key, String value) {
    Map<String, Object> patch = Map.of("metadata", Map.of("annotations", Map.of(key, value)));
    job(name)
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            client.getKubernetesSerialization().asJson(patch));
  }

  private void announce(boolean warning, String reason, String message) {
    recorder.recordEvents(service, List.of(new JobEvent(warning, reason, message)));
  }

  private Resource<SlurmJob> job(String name) {
    return client
        .resources(SlurmJob.class)
        .inNamespace(service.getMetadata().getNamespace())
        .withName(name);
  }
}
