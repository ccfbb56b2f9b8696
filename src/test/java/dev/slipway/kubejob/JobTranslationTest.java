package dev.slipway.kubejob;

import static dev.slipway.kubejob.BatchJobs.job;
import static dev.slipway.kubejob.BatchJobs.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobTranslationTest {
  private static final String BASE = "image: busybox, imageWorkingDir: true";

  private static void assertAdds(BatchJob job, String fields) {
    JsonNode spec = yaml("spec: " + spec(job)).get("spec");
    assertThat((Object) spec).isEqualTo(yaml(BASE + (fields.isEmpty() ? "" : ", " + fields)));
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
      resources: {requests: {cpu: 100m, memory: 1G}, limits: {cpu: 8, memory: 9G}} | cpusPerTask: 1, memoryPerNode: 954Mi
      resources: {limits: {cpu: 2.5, memory: 1Gi, amd.com/gpu: 2}}        | cpusPerTask: 3, memoryPerNode: 1024Mi, gpusPerNode: 2
      resources: {requests: {memory: "129e6", ephemeral-storage: 1Gi}}    | memoryPerNode: 124Mi
      resources: {requests: {cpu: 0, memory: 0, nvidia.com/gpu: 0}}       | ``
      securityContext: {runAsUser: 7, privileged: false, capabilities: {drop: [ALL], add: [IPC_LOCK]}} | ``
      env: [{name: A}, {name: B, value: $HOME}, {name: C, value: $(B)}]   | env: [{name: A, value: ''}, {name: B, value: $HOME}, {name: C, value: $(B), substitute: true}]
      env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k, optional: true}}}] | env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k, optional: true}}}]
      env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}] | env: [{name: A, value: lab}]
      env: [{name: A, valueFrom: {fieldRef: {fieldPath: "metadata.labels['team']"}}}] | env: [{name: A, value: a$$b, substitute: true}]
      resources: {limits: {memory: 1Gi}}, env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}] | memoryPerNode: 1024Mi, env: [{name: A, value: "1024"}]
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
      emptyDir: {}                                            | mountPath: /m                 | scratch: [{mountPath: /m}]
      emptyDir: {medium: Memory, sizeLimit: 1Gi}              | mountPath: /dev/shm           | scratch: [{mountPath: /dev/shm, memory: true}]
      hostPath: {path: /data, type: Directory}                | mountPath: /m, readOnly: true | mounts: [{path: /data, mountPath: /m, readOnly: true}]
      hostPath: {path: /data}                                 | mountPath: /m, subPath: a     | mounts: [{path: /data/a, mountPath: /m, create: true}]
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
      successPolicy: {rules: [{succeededCount: 1}]} | '' | '' | spec.successPolicy
      '' | containers: [{name: b}]              | '' | spec.template.spec.containers
      '' | initContainers: [{name: b}]          | '' | spec.template.spec.initContainers
      '' | runtimeClassName: gvisor             | '' | spec.template.spec.runtimeClassName
      '' | fieldOfALaterRelease: 1              | '' | spec.template.spec.fieldOfALaterRelease
      '' | volumes: [{name: v, persistentVolumeClaim: {claimName: c}}] | '' | spec.template.spec.volumes[0].persistentVolumeClaim
      '' | volumes: [{name: v, nfs: {path: /}}] | volumeMounts: [{name: v, mountPath: /m}] | spec.template.spec.volumes[0].nfs
      '' | volumes: [{name: v, emptyDir: {}}]   | volumeMounts: [{name: v, mountPath: /a}, {name: v, mountPath: /b, subPath: b}] | containers[0].volumeMounts[1].name
      '' | '' | securityContext: {privileged: true}          | containers[0].securityContext.privileged
      '' | '' | livenessProbe: {exec: {command: [a]}}        | containers[0].livenessProbe
      '' | '' | resources: {limits: {example.org/fpga: 1}}   | containers[0].resources.limits.example.org/fpga
      '' | '' | env: [{name: RANK, value: "3"}]              | containers[0].env[0].name
      '' | '' | env: [{name: A, valueFrom: {fieldRef: {fieldPath: status.podIP}}}] | env[0].valueFrom.fieldRef.fieldPath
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

  @Test
  void labelsAreCopiedButForKueues() {
    BatchJob job = job("", "", "");
    job.object().getMetadata().setLabels(Map.of("app", "a", "kueue.x-k8s.io/queue-name", "q"));
    assertThat(JobTranslation.metadata(job).getLabels()).containsOnlyKeys("app", "team");
  }
}
