package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.tools.jib.api.Containerizer;
import com.google.cloud.tools.jib.api.Jib;
import com.google.cloud.tools.jib.api.RegistryImage;
import com.google.cloud.tools.jib.api.buildplan.AbsoluteUnixPath;
import dev.slipway.slurm.HostList;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an image says about itself, and volumes at their mount paths, on every runtime. */
class EntryPointIT {
  private static final String IMAGE = "registry:5000/" + Job.unique("entry");
  private static final String TEMPLATE =
      "apptainer --quiet exec --no-eval --bind={source}:{target}:{mode} --pwd {directory} docker://{image}";

  /**
   * The image's entry point evaluates its first argument. It is for two platforms, so it has an
   * index. Enroot's stand-in reads no index, and gets the tag "plain".
   */
  @BeforeAll
  static void push() throws Exception {
    String registry = "127.0.0.1:" + Sandbox.forward("registry", 5000);
    Path cache = Path.of("target/jib-entry");
    Jib.from(RegistryImage.named(registry + "/busybox"))
        .setEntrypoint("sh", "-c", "echo \"$0 in $PWD\"; eval \"$1\"", "entry $(HOME)")
        .setProgramArguments("echo its own command")
        .setWorkingDirectory(AbsoluteUnixPath.get("/etc"))
        .containerize(
            Containerizer.to(RegistryImage.named(IMAGE.replace("registry:5000", registry)))
                .setAllowInsecureRegistries(true)
                .setBaseImageLayersCache(cache)
                .setApplicationLayersCache(cache));
    Job.shell(
        """
        set -o pipefail
        entry() { jq -n --argjson m "$(skopeo inspect --raw docker://%1$s)" --arg d $1 --arg a $2 --argjson s $3 \
          '{mediaType: $m.mediaType, digest: $d, size: $s, platform: {architecture: $a, os: "linux"}}'; }
        describe() { skopeo inspect --raw docker://%1$s:$1 >.manifest.$$ &&
          entry sha256:$(sha256sum <.manifest.$$ | cut -c 1-64) $2 $(wc -c <.manifest.$$); rm .manifest.$$; }
        skopeo copy --format oci docker://%1$s docker://%1$s:plain >&2
        skopeo copy --format v2s2 docker://registry:5000/busybox docker://%1$s:other >&2
        { describe other s390x; describe latest $(dpkg --print-architecture); } |
          jq -s '{schemaVersion: 2, mediaType: "%2$s", manifests: .}' |
          curl --fail -sS -X PUT -H 'Content-Type: %2$s' --data-binary @- https://%3$s/manifests/latest
        """
            .formatted(
                IMAGE,
                "application/vnd.docker.distribution.manifest.list.v2+json",
                IMAGE.replace("/", "/v2/")));
  }

  private static Cluster with(String runtime) {
    String setup = runtime.matches("Pyxis|PodmanHpc") ? "'" + Account.USE_STAND_INS + "'" : "null";
    return Cluster.with(
        "entry",
        "{stateDir: $SCRATCH/NAMESPACE, runtime: '%s', setup: %s}".formatted(runtime, setup));
  }

  private static String output(Job job) {
    job.succeeds();
    return job.logs().replaceAll("(?m)^slipway-init: .*\n", "");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Apptainer", "Podman", "Charliecloud", "Pyxis", "PodmanHpc", TEMPLATE})
  void theEntryPointRunsInItsDirectoryWithFilesAndEachNodesOwnScratch(String runtime) {
    try (Cluster cluster = with(runtime)) {
      Sandbox.kubectl(
              "create",
              "configmap",
              "conf",
              "-n",
              cluster.name(),
              "--from-literal=rate=0.1",
              "--from-literal=tool=echo tool")
          .ok();
      Job job =
          cluster.run(
              "entry",
              """
              image: %s
              nodes: 2
              env: [{name: A, value: a}, {name: A, value: $(A)b$$, substitute: true}]
              files:
                - {configMap: conf, mountPath: /opt/conf}
                - {configMap: conf, mountPath: /run/tool, subPath: tool, executable: true}
              scratch: [{mountPath: /work/disk}, {mountPath: /dev/shm, memory: true}]
              args:
                - |
                  echo '$(A)' `cat /opt/conf/rate`; /run/tool
                  touch /opt/conf/new 2>/dev/null || echo read-only
                  touch /work/disk/$RANK /dev/shm/$RANK; ls /work/disk /dev/shm | grep -c '^[0-9]'
                  mkdir -m 0 /work/disk/locked; touch /work/disk/%s
              """
                  .formatted(runtime.equals("Pyxis") ? IMAGE + ":plain" : IMAGE, cluster.name()));

      assertThat(output(job))
          .isEqualTo("entry $(HOME) in /etc\nab$ 0.1\ntool\nread-only\n2\n".repeat(2));
      for (String node : HostList.parse(job.status().nodeList())) {
        assertThat(
                Sandbox.onNode(
                        node, "usera", "find", "/tmp", "-maxdepth", "2", "-name", cluster.name())
                    .stdout())
            .isEmpty();
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Apptainer | apptainer --quiet pull --disable-cache FILE docker://IMAGE
      Podman    | skopeo copy docker://IMAGE oci-archive:FILE
      Podman    | skopeo copy docker://IMAGE docker-archive:FILE
      """)
  void anImageInAFileRunsItsOwnCommand(String runtime, String make) {
    try (Cluster cluster = with(runtime)) {
      String file = "/home/usera/" + cluster.name() + ".image";
      Job.shell(make.replace("FILE", file).replace("IMAGE", IMAGE));

      assertThat(output(cluster.run("file", "image: " + file)))
          .isEqualTo("entry $(HOME) in /etc\nits own command\n");
    }
  }

  @Test
  void aCommandKeepsTheJobsDirectoryUnlessItAsksForTheImages() {
    String pwd = "image: " + IMAGE + "\ncommand: [pwd]\n";
    Job released = Job.run("pwd", pwd);
    Job images = Job.run("pwd", pwd + "imageWorkingDir: true");
    Job inside = Job.run("pwd", pwd + "imageWorkingDir: true\nworkingDir: /bin");

    assertThat(output(released)).isEqualTo(released.status().directory() + "\n");
    assertThat(output(images)).isEqualTo("/etc\n");
    assertThat(output(inside)).isEqualTo("/bin\n");
    assertThat(Sandbox.kubectl("slurm", "ls", inside.name()).ok())
        .contains("logs")
        .doesNotContain("busybox");
  }

  @Test
  void scratchIsEmptyAtEachAttempt() {
    Job job =
        Job.run(
            "scratch",
            """
            image: %s
            scratch: [{mountPath: /work}]
            restart: {when: [Error], limit: 1, inPlace: true, spareNodes: 1}
            nodes: 1
            command: [sh, -c, 'echo "found: `ls /work`"; touch /work/old; test $SLIPWAY_ATTEMPT = 1']
            """
                .formatted(Sandbox.image()));

    assertThat(output(job)).isEqualTo("found: \n".repeat(2));
    assertThat(job.status().failedAttempts()).isOne();
  }
}
