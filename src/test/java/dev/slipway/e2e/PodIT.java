package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** The shipped image and chart under a real kubelet, from an upgrade to uninstalling. */
@InGuests
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PodIT {
  private static final String IMAGES = "registry:5000/slipway";
  private static final String COUNTED = "command: [sh, -c, 'echo ran >>runs']";
  private static final String SETTLE = "rollout status deployment/slipway --timeout 5m";
  private static final long ARBITRARY_UID = 1_000_680_000;

  /** As the manual does it. */
  @BeforeAll
  static void pushImages(@TempDir Path directory) {
    String trust = directory.resolve("trust").toString();
    String ca = Sandbox.loginAs("root", "cat", "/run/site/pki/ca.crt").ok();
    String keytool = System.getProperty("java.home") + "/bin/keytool";
    Sandbox.execute(
            ca,
            new ProcessBuilder(
                keytool, "-importcert", "-noprompt", "-keystore", trust, "-storepass", "sandbox"))
        .ok();
    Sandbox.run(
            "env",
            "JAVA_HOME=" + System.getProperty("java.home"),
            "JDK_JAVA_OPTIONS=-Djavax.net.ssl.trustStorePassword=sandbox -Djavax.net.ssl.trustStore="
                + trust,
            "IMAGE_PREFIX=" + IMAGES,
            "src/build/images",
            "next",
            System.getProperty("java.class.path"))
        .ok();
  }

  @Test
  @Order(1)
  void theInitsImageRunsByItself() {
    String run = "run init --image=%s/init:next --restart=Never -- hosts n[1-2]".formatted(IMAGES);
    Sandbox.kubectl(run.split(" ")).ok();

    Job.until("its log", () -> Sandbox.kubectl("logs", "init").stdout(), "n1\nn2\n"::equals);
    Sandbox.kubectl("delete", "pod", "init").ok();
  }

  @Test
  @Order(1)
  void aPodSendsAClaimAJobTrainsOnSlurmAndAPodFetchesTheResults() throws IOException {
    onKubelet(
        "sh", "-c", "mkdir -m 777 /var/lib/corpus && echo one two three >/var/lib/corpus/text");
    Sandbox.apply(
            """
            apiVersion: v1
            kind: PersistentVolume
            metadata: {name: corpus}
            spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /var/lib/corpus}}
            ---
            apiVersion: v1
            kind: PersistentVolumeClaim
            metadata: {name: corpus}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
            """)
        .ok();

    for (String step :
        List.of(
            "examples/hybrid/1-send.yaml",
            "examples/hybrid/2-train.yaml",
            "examples/hybrid/3-fetch.yaml")) {
      String manifest = Files.readString(Path.of(step));
      Sandbox.apply(manifest.replace("slipway/kubectl-slurm", IMAGES + "/kubectl-slurm:next")).ok();
      new KubeJob(step.replaceAll(".*-|.yaml", "")).completes();
    }

    assertThat(onKubelet("cat", "/var/lib/corpus/results/words")).isEqualTo("3");
  }

  @Test
  @Order(1)
  void aPodCallsAServiceThroughKubeProxy() {
    Sandbox.apply(
            """
            apiVersion: slipway.dev/v1alpha1
            kind: SlurmService
            metadata: {name: web}
            spec:
              public: true
              template: {spec: {command: [sh, -c, 'echo from Slurm >index.html; exec busybox httpd -f -p 127.0.0.1:$PORT']}}
            """)
        .ok();
    try (Served web = new Served("default", "web")) {
      web.address();
      String call =
          "until wget -qO- http://%s; do sleep 1; done"
              .formatted(
                  Sandbox.kubectl("get", "service/web", "-o", "jsonpath={.spec.clusterIP}").ok());
      Sandbox.kubectl(
              "run",
              "caller",
              "--image=registry:5000/busybox",
              "--restart=Never",
              "--",
              "sh",
              "-c",
              call)
          .ok();
      Job.until(
          "its log",
          () -> Sandbox.kubectl("logs", "caller").stdout(),
          log -> log.contains("from Slurm"));
      Sandbox.kubectl("delete", "pod", "caller").ok();
    }
    // The guest has one processor, which the other tests need.
    helm("upgrade slipway deploy/chart --reuse-values --set services.replicas=0");
  }

  @Test
  @Order(2)
  void aRollingUpgradeToAnArbitraryUserLosesNoJobAndRunsNoneTwice() {
    system("rollout pause deployment/slipway");
    helm(
        "upgrade slipway deploy/chart --reuse-values --set image.tag=next,watchNamespaces={default}");
    system(
        "patch deployment/slipway -p {\"spec\":{\"template\":{\"spec\":{\"securityContext\":{\"runAsUser\":%d,\"runAsGroup\":0}}}}}"
            .formatted(ARBITRARY_UID));

    eachJobRunsOnceDuring(
        () -> {
          system("rollout resume deployment/slipway");
          system(SETTLE);
        });

    assertThat(onKubelet("ps", "-C", "java", "-o", "uid:12=").lines().map(String::strip))
        .contains("" + ARBITRARY_UID);
    assertThat(mayReadSecrets("team-b")).isFalse();
    assertThat(mayReadSecrets("default")).isTrue();
  }

  @Test
  @Order(3)
  void aKilledLeaderOfTwoReplicasLosesNoJobAndRunsNoneTwice() {
    system("scale deployment/slipway --replicas 2");
    system(SETTLE);
    String leader = leader();

    eachJobRunsOnceDuring(
        () -> {
          onKubelet(
              "sh",
              "-c",
              "kill -KILL $(grep -lszx HOSTNAME=$0 /proc/*/environ | cut -d / -f 3)",
              leader);
          Job.until("another leader", PodIT::leader, now -> !now.equals(leader));
        });
  }

  @Test
  @Order(4)
  void theHeapFitsThePodsLimitUnderABurst() {
    system(SETTLE);
    String pod = leader();
    String restarts = "get pod " + pod + " -o jsonpath={..restartCount}";
    String before = system(restarts);
    String spec =
        "{sbatchArgs: [--begin=now+3600], command: ['true'], env: [{name: A, value: %s}]}";

    List<Job> burst =
        Stream.generate(() -> Job.run("burst", spec.formatted("x".repeat(100_000))))
            .limit(40)
            .toList();

    burst.forEach(job -> job.reaches(Phase.Queued));
    assertThat(system(restarts)).isEqualTo(before);
    assertThat(system("logs " + pod)).contains("-XX:MaxRAM=1073741824");
    String metrics =
        system("get --raw /api/v1/namespaces/slipway-system/pods/" + pod + ":8080/proxy/q/metrics");
    assertThat(
            metrics
                .lines()
                .filter(line -> line.startsWith("jvm_memory_max_bytes{area=\"heap\""))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum())
        .isBetween(0.5e9, 0.75e9);
    burst.forEach(job -> job.resource().delete());
    burst.forEach(Job::vanishes);
  }

  @Test
  @Order(5)
  void uninstallingCancelsNoJobLeavesNoRoleAndHoldsUpNoDeletion() {
    Job finished = Job.run("finished", "command: ['true']");
    Job running =
        Job.run("survivor", "command: [sh, -c, 'until ls | grep -q go; do sleep 1; done']");
    finished.succeeds();
    SlurmJobStatus status = running.reaches(Phase.Running);

    helm("uninstall slipway");
    try {
      system("wait --for delete pod --all --timeout 2m");
      assertThat(Sandbox.kubectl("get", "clusterroles,clusterrolebindings", "-o", "name").ok())
          .doesNotContain("slipway");
      finished.delete();
      assertThat(Job.shell("squeue -h -o %T -j " + status.jobId())).isEqualTo("RUNNING");
      Job.shell("touch " + status.directory() + "/go");
    } finally {
      Sandbox.stop("operator");
      Sandbox.start("operator");
    }

    assertThat(running.succeeds().jobId()).isEqualTo(status.jobId());
  }

  /**
   * Creates a job every few seconds meanwhile, and reads the last one's log through the Service.
   */
  private static void eachJobRunsOnceDuring(Runnable change) {
    List<Job> jobs = new ArrayList<>(List.of(Job.run("meanwhile", COUNTED)));
    CompletableFuture<Void> changed = CompletableFuture.runAsync(change);
    await()
        .forever()
        .pollInSameThread()
        .pollInterval(Duration.ofSeconds(10))
        .until(() -> jobs.add(Job.run("meanwhile", COUNTED)) && changed.isDone());
    changed.join();
    for (Job job : jobs) {
      assertThat(Job.shell("cat " + job.succeeds().directory() + "/runs")).isEqualTo("ran");
    }
    Job.until(
        "logs through the aggregated API",
        () -> Plugin.slurm("logs", jobs.get(0).name()).stdout(),
        log -> log.contains("rank 0 of 1"));
  }

  private static String leader() {
    return system("get lease slipway -o jsonpath={.spec.holderIdentity}");
  }

  private static String system(String words) {
    return Sandbox.kubectl(("-n slipway-system " + words).split(" ")).ok();
  }

  private static void helm(String words) {
    Sandbox.run(("helm -n slipway-system " + words).split(" ")).ok();
  }

  private static String onKubelet(String... command) {
    return Sandbox.onNode("kubelet", "root", command).ok();
  }

  private static boolean mayReadSecrets(String namespace) {
    String account = "--as=system:serviceaccount:slipway-system:slipway";
    return Sandbox.kubectl("auth", "can-i", "get", "secrets", "-n", namespace, account).exitCode()
        == 0;
  }
}
