package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each Job runs twice, as Pods and on Slurm, and Kubernetes says what is right. */
@InGuests
class OracleIT {
  private static final String ON_SLURM = "managedBy: slipway.dev/operator\n";

  @Test
  void aContainerSeesWhatAPodsWould() {
    String settings = Job.unique("settings");
    Sandbox.kubectl(
            "create", "configmap", settings, "--from-literal=a=1", "--from-literal=run=echo ran")
        .ok();
    Sandbox.kubectl("create", "secret", "generic", settings, "--from-literal=key=hush-hush").ok();
    String spec =
        """
        completions: 1
        completionMode: Indexed
        backoffLimit: 0
        template:
          metadata: {labels: {team: vision}}
          spec:
            restartPolicy: Never
            volumes:
              - {name: work, emptyDir: {}}
              - {name: shm, emptyDir: {medium: Memory}}
              - {name: tools, configMap: {name: SETTINGS, defaultMode: 493}}
              - name: all
                projected:
                  sources:
                    - configMap: {name: SETTINGS, items: [{key: a, path: deep/a}]}
                    - secret: {name: SETTINGS}
                    - downwardAPI:
                        items:
                          - {path: team, fieldRef: {fieldPath: "metadata.labels['team']"}}
                          - {path: index, fieldRef: {fieldPath: "metadata.annotations['batch.kubernetes.io/job-completion-index']"}}
            initContainers:
              - {name: first, image: IMAGE, command: [/bin/sh, -c, 'mkdir /w/part; echo first >/w/part/order; touch /tmp/left /left'], volumeMounts: [{name: work, mountPath: /w}]}
              - {name: second, image: IMAGE, env: [{name: WHO, value: second}], command: [/bin/sh, -c, 'echo $(WHO) >>/w/order'], volumeMounts: [{name: work, mountPath: /w, subPath: part}]}
            containers:
              - name: main
                image: IMAGE
                workingDir: /not/in/the/image
                resources: {requests: {memory: 64Mi}, limits: {memory: 256Mi}}
                envFrom: [{prefix: SET_, configMapRef: {name: SETTINGS}}]
                env:
                  - {name: RANK, value: "7"}
                  - {name: BOTH, value: $(SET_a)-$(RANK)-$(LATER)-$$(RANK)}
                  - {name: LATER, value: x}
                  - {name: LIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
                  - {name: IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
                volumeMounts:
                  - {name: work, mountPath: /work}
                  - {name: shm, mountPath: /dev/shm}
                  - {name: tools, mountPath: /tools}
                  - {name: all, mountPath: /etc/all}
                command:
                  - /bin/sh
                  - -c
                  - |
                    see() { echo "sees $*"; }
                    see variables $JOB_COMPLETION_INDEX $RANK "$BOTH" $LIMIT ${WHO-none}
                    see names ${HOSTNAME##*-} `hostname | sed 's/.*-//'` `grep -c "^$IP.*$HOSTNAME" /etc/hosts`
                    see directory `pwd`
                    see order `cat /work/part/order`
                    see files `cd /etc/all; for file in deep/a key team index; do cat $file; echo; done`
                    see modes `/tools/run; test -x /etc/all/key || echo plain; touch /tools/new 2>/dev/null || echo read-only`
                    see left `ls -A /tmp /dev/shm /left 2>/dev/null`
                    mkdir -p /outputs ~/.cache && touch /outputs/a ~/.cache/a /bin/new /dev/shm/a && see writes
        """
            .replace("SETTINGS", settings);

    try (KubeJob pods = KubeJob.run("default", Job.unique("pods"), spec);
        KubeJob slurm = KubeJob.run("default", Job.unique("slurm"), ON_SLURM + spec)) {
      pods.completes();
      slurm.completes();

      List<String> expected = seen(Sandbox.kubectl("logs", "job/" + pods.name()).ok());
      assertThat(expected).hasSize(8).contains("sees order first second");
      assertThat(seen(slurm.slurmJob().logs())).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          backoffLimit: 1 | exit 3 | BackoffLimitExceeded
          podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]} | exit 42 | PodFailurePolicy
          completions: 2;parallelism: 2;completionMode: Indexed;backoffLimitPerIndex: 3;podFailurePolicy: {rules: [{action: FailIndex, onExitCodes: {operator: NotIn, values: [9]}}]} | exit $JOB_COMPLETION_INDEX | FailedIndexes
          completions: 2;parallelism: 2;completionMode: Indexed;successPolicy: {rules: [{succeededIndexes: "0"}]} | sleep ${JOB_COMPLETION_INDEX}000 | SuccessPolicy
          """)
  void aJobEndsAsItsPodsWould(String fields, String script, String reason) {
    String spec =
        """
        %s
        template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: IMAGE, command: [/bin/sh, -c, '%s']}]}}
        """
            .formatted(fields.replace(";", "\n"), script);

    try (KubeJob pods = KubeJob.run("default", Job.unique("pods"), spec);
        KubeJob slurm = KubeJob.run("default", Job.unique("slurm"), ON_SLURM + spec)) {
      assertThat(ending(pods)).contains(reason).isEqualTo(ending(slurm));
    }
  }

  private static List<String> seen(String log) {
    return log.lines().filter(line -> line.startsWith("sees ")).toList();
  }

  private static String ending(KubeJob job) {
    JobStatus status =
        job.reaches(
            now ->
                Stream.of("Complete", "Failed")
                    .anyMatch(type -> KubeJob.condition(now, type).isPresent()));
    return "%s succeeded=%s failed=%s completed=%s failedIndexes=%s"
        .formatted(
            status.getConditions().stream()
                .map(one -> one.getType() + ":" + one.getReason())
                .toList(),
            status.getSucceeded(),
            status.getFailed(),
            status.getCompletedIndexes(),
            status.getFailedIndexes());
  }
}
