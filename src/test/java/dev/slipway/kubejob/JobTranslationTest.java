package dev.slipway.kubejob;

import static dev.slipway.kubejob.BatchJobs.job;
import static dev.slipway.kubejob.BatchJobs.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.GpuResource;
import dev.slipway.api.NodeSelectorMapping;
import dev.slipway.api.VolumeMapping;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobTranslationTest {
  private static final JobSite SITE =
      new JobSite(
          List.of(
              new VolumeMapping("data", null, "/project/data", true),
              new VolumeMapping(null, "bucket", "/project/bucket", null)),
          Map.of("nvidia.com/a100", new GpuResource("a100")),
          List.of(
              new NodeSelectorMapping("product", "H100", "h100", "gpu", null),
              new NodeSelectorMapping("disk", "ssd", null, null, "nvme|ssd"),
              new NodeSelectorMapping("net", "fast", null, null, "ib")));

  private static JsonNode spec(BatchJob job) {
    return yaml("spec: " + new JobTranslation(job, SITE).spec()).get("spec");
  }

  /** Beside what every Job has. */
  private static void assertAdds(BatchJob job, String fields) {
    ObjectNode spec = (ObjectNode) spec(job);
    assertThat(spec.remove("pod").path("hostname").asText()).startsWith("train");
    assertThat(spec.withArray("env").remove(0).path("name").asText()).isEqualTo("HOSTNAME");
    spec.removeIf(value -> value.isArray() && value.isEmpty());
    assertThat((Object) spec)
        .isEqualTo(
            yaml(
                "image: busybox, imageWorkingDir: true" + (fields.isEmpty() ? "" : ", " + fields)));
  }

  private static BatchJob annotated(String container, String annotation) {
    BatchJob job = job("backoffLimit: 0", "", container);
    job.object().getMetadata().getAnnotations().put(BatchJob.SPEC, annotation.replace("\\n", "\n"));
    return job;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                                | restart: {limit: 6, when: [Error, NodeFailure, Preempted]}
      backoffLimit: 0, ttlSecondsAfterFinished: 5, activeDeadlineSeconds: 9, parallelism: 0 | ''
      backoffLimit: 2147483647                          | restart: {limit: 10000, when: [Error, NodeFailure, Preempted]}
      backoffLimit: 0, completions: 1, parallelism: 5   | ''
      backoffLimit: 0, completions: 20, parallelism: 4  | array: {indices: 0-19, maxRunning: 4}
      backoffLimit: 0, completions: 3                   | array: {indices: 0-2, maxRunning: 1}
      backoffLimitPerIndex: 0, completions: 1, completionMode: Indexed | array: {indices: 0-0, maxRunning: 1}, env: [{name: JOB_COMPLETION_INDEX, value: $(SLURM_ARRAY_TASK_ID), substitute: true}]
      backoffLimit: 0, podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]} | restart: {limit: 0, when: [Error, NodeFailure, Preempted], uncounted: [NodeFailure, Preempted]}
      podFailurePolicy: {rules: [{action: Count, onExitCodes: {operator: In, values: [1]}}, {action: FailJob, onExitCodes: {operator: In, values: [1, 42]}}]} | restart: {limit: 6, when: [Error, NodeFailure, Preempted], neverOnExitCodes: [42]}
      podFailurePolicy: {rules: [{action: FailJob, onPodConditions: [{type: DisruptionTarget}]}]} | restart: {limit: 6, when: [Error]}
      """)
  void aJobsCountsBecomeAnArrayAndARestartLimit(String spec, String fields) {
    assertAdds(job(spec, "", ""), fields);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      args: [a], workingDir: /app, imagePullPolicy: Always, tty: false    | args: [a], workingDir: /app
      resources: {requests: {cpu: 100m, memory: 1G}, limits: {cpu: 8, memory: 9G}} | cpusPerTask: 1, memoryPerNode: 8584Mi
      resources: {limits: {cpu: 2.5, memory: 1Gi, amd.com/gpu: 2}}        | cpusPerTask: 3, memoryPerNode: 1024Mi, gpusPerNode: 2
      resources: {requests: {memory: "129e6", ephemeral-storage: 1Gi}}    | memoryPerNode: 124Mi
      resources: {requests: {cpu: 0, memory: 0, nvidia.com/gpu: 0}}       | ``
      securityContext: {runAsUser: 7, privileged: false, capabilities: {drop: [ALL], add: [IPC_LOCK]}} | ``
      env: [{name: A}, {name: B, value: $HOME}, {name: C, value: $(B)}]   | env: [{name: A, value: ''}, {name: B, value: $HOME}, {name: C, value: $(B), substitute: true}]
      env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k, optional: true}}}] | env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k, optional: true}}}]
      env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}] | env: [{name: A, value: lab}]
      env: [{name: A, valueFrom: {fieldRef: {fieldPath: "metadata.labels['team']"}}}] | env: [{name: A, value: a$$b, substitute: true}]
      resources: {limits: {memory: 1Gi}}, env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}] | memoryPerNode: 1024Mi, env: [{name: A, value: "1024"}]
      resources: {limits: {nvidia.com/a100: 2, rdma/hca: 1}}              | gpusPerNode: 2, gpuType: a100
      env: [{name: RANK, value: "3"}], livenessProbe: {exec: {command: [a]}} | env: [{name: RANK, value: "3"}]
      env: [{name: A, valueFrom: {fieldRef: {fieldPath: status.podIP}}}]  | env: [{name: A, value: $(SLIPWAY_NODE_IP), substitute: true}]
      envFrom: [{prefix: P_, configMapRef: {name: c}}]                    | envFrom: [{prefix: P_, configMapRef: {name: c}}]
      """)
  void aContainerKeepsItsMeaning(String container, String fields) {
    assertAdds(
        job("backoffLimit: 0", "nodeSelector: {a: b}, restartPolicy: Never", container), fields);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      configMap: {name: c, defaultMode: 420}                  | mountPath: /m                 | files: [{configMap: c, mountPath: /m}]
      configMap: {name: c, defaultMode: 493}                  | mountPath: m, subPath: k      | files: [{configMap: c, mountPath: /m, subPath: k, executable: true}]
      secret: {secretName: s, optional: true, items: [{key: k, path: p}]} | mountPath: /m     | files: [{secret: s, mountPath: /m, optional: true, items: [{key: k, path: p}]}]
      emptyDir: {}                                            | mountPath: /m                 | scratch: [{mountPath: /m, name: v}]
      emptyDir: {medium: Memory, sizeLimit: 1Gi}              | mountPath: /dev/shm           | scratch: [{mountPath: /dev/shm, name: v, memory: true}]
      hostPath: {path: /data, type: Directory}                | mountPath: /m, readOnly: true | mounts: [{path: /data, mountPath: /m, readOnly: true}]
      hostPath: {path: /data}                                 | mountPath: /m, subPath: a     | mounts: [{path: /data, mountPath: /m, subPath: a}]
      persistentVolumeClaim: {claimName: data}                | mountPath: /m, subPathExpr: $(HOSTNAME) | mounts: [{path: /project/data, mountPath: /m, subPath: train, readOnly: true}]
      downwardAPI: {items: [{path: l, fieldRef: {fieldPath: metadata.labels}}]} | mountPath: /m | files: [{text: {l: "team=\\"a$b\\""}, mountPath: /m}]
      projected: {sources: [{secret: {name: s}}, {serviceAccountToken: {path: t}}, {configMap: {name: c}}]} | mountPath: /m | files: [{secret: s, mountPath: /m}, {configMap: c, mountPath: /m}]
      """)
  void aVolumeIsAtItsMountPath(String volume, String mount, String fields) {
    assertAdds(
        job(
            "backoffLimit: 0",
            "volumes: [{name: v, " + volume + "}]",
            "volumeMounts: [{name: v, " + mount + "}]"),
        fields);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      parallelism: 2        | '' | '' | spec.parallelism
      completions: 50001    | '' | '' | spec.completions
      completionMode: Indexed, completions: 2, parallelism: 2, backoffLimitPerIndex: 1 | subdomain: s | '' | spec.backoffLimitPerIndex
      completionMode: Indexed, completions: 4, parallelism: 2 | subdomain: s | '' | spec.parallelism
      podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [1]}}]} | '' | '' | spec.podFailurePolicy
      '' | containers: [{name: b}]              | '' | spec.template.spec.containers
      '' | initContainers: [{name: b, restartPolicy: Always}] | '' | initContainers[0].restartPolicy
      '' | runtimeClassName: gvisor             | '' | spec.template.spec.runtimeClassName
      '' | fieldOfALaterRelease: 1              | '' | spec.template.spec.fieldOfALaterRelease
      '' | volumes: [{name: v, persistentVolumeClaim: {claimName: c}}] | volumeMounts: [{name: v, mountPath: /m}] | spec.template.spec.volumes[0].persistentVolumeClaim
      '' | volumes: [{name: v, nfs: {path: /}}] | volumeMounts: [{name: v, mountPath: /m}] | spec.template.spec.volumes[0].nfs
      '' | '' | securityContext: {privileged: true}          | containers[0].securityContext.privileged
      '' | '' | resources: {limits: {example.org/fpga: 1}}   | containers[0].resources.limits.example.org/fpga
      '' | '' | env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}, {name: B, value: $(A)}], args: [$(B)] | containers[0].args
      """)
  void whatCannotBeKeptIsNamed(String spec, String pod, String container, String field) {
    assertThatThrownBy(() -> spec(job(spec, pod, container)))
        .isInstanceOf(Unsupported.class)
        .hasMessageContaining(field + ": ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                   | '# nothing'                  | ''
      ''                                   | nodes: 2\\npartition: gpu    | nodes: 2, partition: gpu
      resources: {limits: {memory: 1Gi}}   | memoryPerCpu: 2G             | memoryPerCpu: 2G
      resources: {limits: {cpu: 1}}        | cpusPerTask: null            | ''
      env: [{name: A, value: a}]           | env: [{name: B, value: b}]   | env: [{name: A, value: a}, {name: B, value: b}]
      """)
  void theAnnotationIsLaidOverTheTranslation(String container, String annotation, String fields) {
    assertAdds(annotated(container, annotation), fields);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      suspend: false             | may not set suspend
      managedBy: other           | may not set managedBy
      ttlSecondsAfterFinished: 1 | may not set ttlSecondsAfterFinished
      array: null                | may not set array
      partition=gpu              | must hold fields
      nodes: [1                  | is not YAML
      nodes: 1\\nnodes: 2        | Duplicate field 'nodes'
      """)
  void aMistakeInTheAnnotationIsNamed(String annotation, String message) {
    assertThatThrownBy(() -> spec(annotated("", annotation)))
        .hasMessageContainingAll(BatchJob.SPEC, message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nodeSelector: {product: H100, kubernetes.io/os: linux} | gpusPerNode: 1, gpuType: h100, partition: gpu |
          nodeSelector: {product: T4}, serviceAccountName: robot | gpusPerNode: 1 | serviceAccountName; nodeSelector product=T4
          affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}, {matchExpressions: [{key: product, operator: In, values: [A10, H100]}]}]}}} | gpusPerNode: 1, gpuType: h100, partition: gpu |
          """)
  void aChoiceOfNodesIsKeptOrToldOf(String pod, String fields, String ignored) {
    BatchJob job = job("backoffLimit: 0", pod, "resources: {limits: {nvidia.com/gpu: 1}}");

    assertAdds(job, fields);
    assertThat(new JobTranslation(job, SITE).events())
        .hasSize(ignored == null ? 0 : 1)
        .allMatch(
            event -> event.reason().equals("FieldsIgnored") && event.message().contains(ignored));
  }

  @Test
  void twoSelectorsConstraintsMustBothHold() {
    assertThat(
            spec(job("", "nodeSelector: {disk: ssd, net: fast}", "")).path("constraint").asText())
        .isEqualTo("(nvme|ssd)&ib");
  }

  @Test
  void aGangIsOneJobWithANodeForEachIndex() {
    JsonNode spec =
        spec(job("completionMode: Indexed, completions: 3, parallelism: 3", "subdomain: s", ""));

    assertThat(
            (Object)
                ((ObjectNode) spec).retain("nodes", "tasksPerNode", "exclusive", "array", "pod"))
        .isEqualTo(
            yaml(
                "nodes: 3, tasksPerNode: 1, exclusive: true, pod: {hostname: train-$(SLURM_PROCID), subdomain: s}"));
  }

  @Test
  void slurmIsAskedForTheMostThatAnyContainerNeeds() {
    String pod =
        "initContainers: [{name: a, image: b, resources: {limits: {cpu: 1, memory: 2Gi}}}]";

    JsonNode spec = spec(job("", pod, "resources: {limits: {cpu: 4, memory: 1Gi}}"));

    assertThat(spec.path("cpusPerTask") + " " + spec.path("memoryPerNode").asText())
        .isEqualTo("4 2048Mi");
    assertThat(spec.at("/initContainers/0/image").asText()).isEqualTo("b");
  }

  @Test
  void everyCauseIsNamedAtOnceWithTheEntryToAdd() {
    BatchJob job =
        job(
            "parallelism: 2",
            "volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]",
            "volumeMounts: [{name: v, mountPath: /m}], securityContext: {privileged: true}, resources: {limits: {nvidia.com/l4: 1}}");

    assertThatThrownBy(() -> spec(job))
        .hasMessageContainingAll(
            "spec.parallelism",
            "volumes: [{claimName: c, path: PATH}]",
            "privileged",
            "gpuResources: {nvidia.com/l4: {gpuType: TYPE}}");
  }

  @Test
  void labelsAreCopiedButForKueues() {
    BatchJob job = job("", "", "");
    job.object().getMetadata().setLabels(Map.of("app", "a", "kueue.x-k8s.io/queue-name", "q"));
    assertThat(JobTranslation.metadata(job).getLabels()).containsOnlyKeys("app", "team");
  }
}
