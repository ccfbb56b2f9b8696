package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Jobs as people write them, with nothing changed but managedBy, the image and the site's entries.
 */
class PodLikeIT {
  /** BusyBox and a C library, with the site's Python where a PyTorch image has its own. */
  private static final String MAKE_IMAGE =
      """
      cp -R "$SANDBOX_IMAGE" python; mkdir -p python/usr/local/bin
      cp -L --parents /lib64/ld-linux* /lib/*/lib{c,dl,m,pthread,resolv,rt,util}.so.? python
      for program in python pip torchrun; do ln -s "$(realpath /opt/python)/bin/$program" python/usr/local/bin; done
      mkdir -p claims/models/shared && cd claims/models && ln -s .. out && /opt/python/bin/python - <<'END'
      import zipfile
      with zipfile.ZipFile("shared/weights-1-py3-none-any.whl", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as wheel:
          wheel.writestr("weights.py", "")
          wheel.writestr("weights.bin", bytes(200_000_000))
          wheel.writestr("weights-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: weights\\nVersion: 1\\n")
          wheel.writestr("weights-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
          wheel.writestr("weights-1.dist-info/RECORD", "")
      END
      """;

  private static final Account ACCOUNT = Account.with("pods", Account.USE_STAND_INS);
  private static final String PYTHON = "/home/" + ACCOUNT.name() + "/python";
  private static Cluster site;

  @BeforeAll
  static void prepareTheSite() {
    ACCOUNT.shell(MAKE_IMAGE);
    site = cluster("Apptainer");
  }

  @AfterAll
  static void deleteTheSite() {
    site.close();
  }

  private static Cluster cluster(String runtime) {
    return Cluster.with(
        "pods",
        """
        runtime: %s
        stateDir: $SCRATCH/NAMESPACE
        setup: export APPTAINER_BIND=$(realpath /opt/python)
        gpuResources: {nvidia.com/standin: {gpuType: standin}}
        nodeSelectors: [{label: pool, value: quick, partition: short}]
        access:
          - namespaces: [NAMESPACE]
            user: %s
            secretName: %2$s
            volumes: [{claimName: models, path: ~/claims/models, readOnly: true}, {claimName: "*", path: ~/claims}]
        """
            .formatted(runtime, ACCOUNT.name()));
  }

  private static KubeJob run(Cluster cluster, String stem, String spec) {
    return KubeJob.run(
        cluster.name(), Job.unique(stem), "managedBy: slipway.dev/operator\n" + spec);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Apptainer", "Podman", "Charliecloud", "Pyxis"})
  void completionsOnOneNodeEachHaveTheirOwnFilesNameAndGpu(String runtime) {
    try (Cluster cluster = cluster(runtime);
        KubeJob job =
            run(
                cluster,
                "own",
                """
                completions: 2
                parallelism: 2
                completionMode: Indexed
                backoffLimit: 0
                template:
                  spec:
                    restartPolicy: Never
                    volumes: [{name: shm, emptyDir: {medium: Memory}}, {name: meet, persistentVolumeClaim: {claimName: meet}}]
                    containers:
                      - name: main
                        image: IMAGE
                        resources: {limits: {nvidia.com/standin: 1}}
                        env: [{name: CUDA_VISIBLE_DEVICES, value: "0"}, {name: WORLD_SIZE, value: "4"}]
                        volumeMounts: [{name: shm, mountPath: /dev/shm}, {name: meet, mountPath: /meet}]
                        command:
                          - sh
                          - -ec
                          - |
                            for file in /tmp/part /dev/shm/part ~/part /bin/part; do echo $JOB_COMPLETION_INDEX >>$file; done
                            touch /meet/$JOB_COMPLETION_INDEX
                            until [ -e /meet/0 -a -e /meet/1 ]; do sleep 0.2; done
                            test ! -e /home/$USER/.ssh
                            test "$CUDA_VISIBLE_DEVICES" = "$SLURM_STEP_GPUS"
                            echo ${HOSTNAME##*-} `cat /tmp/part /dev/shm/part ~/part /bin/part` of $WORLD_SIZE
                """)) {
      job.completes();

      assertThat(Plugin.slurm("logs", "-n", cluster.name(), "job/" + job.name()).ok())
          .contains("0 0 0 0 0 of 4", "1 1 1 1 1 of 4");
    }
  }

  @Test
  void theUsualTorchrunJobRunsAsAGang() throws IOException {
    String manifest = Files.readString(Path.of("examples/torchrun-job.yaml"));
    // Other tests' jobs would keep it from ever having two nodes to itself.
    String sharing =
        "metadata:\n  name: torchrun\n  annotations: {slipway.dev/spec: 'exclusive: false'}\nspec:\n  managedBy";
    Sandbox.kubectlWithInput(
            manifest
                .replace("pytorch/pytorch", PYTHON)
                .replace("metadata:\n  name: torchrun\nspec:\n  managedBy", sharing),
            "create",
            "-n",
            site.name(),
            "-f",
            "-")
        .ok();

    try (KubeJob job = new KubeJob(site.name(), "torchrun")) {
      assertThat(job.completes())
          .extracting("succeeded", "completedIndexes")
          .containsExactly(2, "0-1");
      assertThat(ACCOUNT.output(job.slurmJob()))
          .contains("rank 0 of 2: sum 3", "rank 1 of 2: sum 3");
    }
  }

  @Test
  void aFineTuningJobInstallsWhatNoLaterJobSees() {
    String spec =
        """
        backoffLimit: 0
        template:
          spec:
            restartPolicy: Never
            serviceAccountName: trainer
            nodeSelector: {pool: quick, disk: ssd}
            volumes:
              - {name: models, persistentVolumeClaim: {claimName: models}}
              - {name: outputs, persistentVolumeClaim: {claimName: outputs}}
              - {name: shm, emptyDir: {medium: Memory}}
              - {name: data, emptyDir: {}}
            initContainers:
              - {name: prepare, image: IMAGE, command: [sh, -c, 'echo prepared >/data/set'], volumeMounts: [{name: data, mountPath: /data}]}
            containers:
              - name: tune
                image: %s
                volumeMounts:
                  - {name: models, mountPath: /models, subPath: shared}
                  - {name: outputs, mountPath: /outputs}
                  - {name: shm, mountPath: /dev/shm}
                  - {name: data, mountPath: /data}
                command: [sh, -ec, '%s']
        """;
    String tune =
        "pip install -q --no-index /models/*.whl; python -c \"import weights\"; cp /data/set /outputs; ! touch /models/new";

    try (KubeJob job = run(site, "tune", spec.formatted(PYTHON, tune))) {
      job.completes();

      assertThat(ACCOUNT.shell("cat claims/" + site.name() + "/outputs/set")).isEqualTo("prepared");
      assertThat(job.slurmJob().status().partition()).isEqualTo("short");
      assertThat(String.join("\n", job.events("FieldsIgnored")))
          .contains("serviceAccountName", "disk=ssd", "the claim models is ~/claims/models")
          .doesNotContain("pool");
    }
    try (KubeJob later =
        run(site, "later", spec.formatted(PYTHON, "! python -c \"import weights\""))) {
      later.completes();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          initContainers: [{name: setup, image: IMAGE, command: [sh, -c, exit 5]}] | ''             | the init container setup exited with code 5
          hostname: plain                                                          | , subPath: out | the subPath out leads out of
          """)
  void whatComesBeforeTheContainerCanFailTheJob(String pod, String mount, String message) {
    String spec =
        """
        backoffLimit: 0
        template: {spec: {%s, restartPolicy: Never, volumes: [{name: v, persistentVolumeClaim: {claimName: models}}],
          containers: [{name: main, image: IMAGE, command: ['true'], volumeMounts: [{name: v, mountPath: /v%s}]}]}}
        """;

    try (KubeJob job = run(site, "early", spec.formatted(pod, mount))) {
      assertThat(job.fails("BackoffLimitExceeded")).contains(message);
    }
  }

  @Test
  void checkAndRenderTakeAJobOrACronJob() {
    assertThat(Plugin.slurm("check", "-f", "examples/cronjob.yaml").ok())
        .contains("would be accepted");
    assertThat(Plugin.slurm("render", "-f", "examples/torchrun-job.yaml").ok())
        .contains("--nodes=2", "--exclusive");
  }
}
