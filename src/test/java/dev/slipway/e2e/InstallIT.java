package dev.slipway.e2e;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The shipped images and chart, in place of the sandbox's own operator. */
@Disruptive
@Execution(ExecutionMode.SAME_THREAD)
class InstallIT {
  private static final String IMAGES = "registry:5000/slipway";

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
            "test",
            System.getProperty("java.class.path"))
        .ok();
  }

  @AfterEach
  void restoreTheSandboxsOperator() {
    endPod();
    Sandbox.run("helm", "uninstall", "slipway", "-n", "slipway-system", "--ignore-not-found").ok();
    Sandbox.start("operator");
  }

  @Test
  void theInitsImageRunsByItself() {
    String run = "podman run --rm --network=host --read-only %s/init:test hosts n[1-2]";
    assertThat(Sandbox.login(run.formatted(IMAGES).split(" ")).ok()).isEqualTo("n1\nn2");
  }

  @Test
  void theImageRunsAJobUnderTheChartAndUninstallingCancelsNone() throws IOException {
    Sandbox.stop("operator");
    Sandbox.kubectl("delete", "-f", "deploy/manifests/slipway.yaml", "--ignore-not-found").ok();
    String[] schemas = {"get", "crds", "-ojsonpath={.items[*].spec}"};
    String fromFiles = Sandbox.kubectl(schemas).ok();
    helm("install", "--take-ownership", "--set=image.repository=" + IMAGES + "/operator");
    assertThat(Sandbox.kubectl(schemas).ok()).isEqualTo(fromFiles);
    assertThat(mayReadSecrets("team-b")).isTrue();
    helm("upgrade", "--reuse-values", "--set=watchNamespaces={default}");
    assertThat(mayReadSecrets("team-b")).isFalse();
    assertThat(mayReadSecrets("default")).isTrue();

    startPod();
    Job done = Job.run("image", "nodes: 2\ncommand: [sh, -c, 'echo rank $RANK ran']");
    done.succeeds();
    Job.until(
        "logs through the image's API",
        () -> Sandbox.kubectl("slurm", "logs", done.name()).stdout(),
        logs -> logs.contains("rank 1 ran"));
    Job job = Job.run("survivor", "command: [sh, -c, 'until [ -e go ]; do sleep 0.2; done']");
    SlurmJobStatus running = job.reaches(Phase.Running);

    Sandbox.run("helm", "uninstall", "slipway", "-n", "slipway-system").ok();
    endPod();
    assertThat(Sandbox.login("squeue", "-h", "-o%T", "-j", running.jobId()).ok())
        .isEqualTo("RUNNING");
    Sandbox.login("touch", running.directory() + "/go").ok();
    Sandbox.start("operator");
    assertThat(job.succeeds().jobId()).isEqualTo(running.jobId());
  }

  private static void helm(String verb, String... options) {
    List<String> command =
        List.of(
            "run",
            "helm",
            verb,
            "slipway",
            "deploy/chart",
            "-n",
            "slipway-system",
            "--set=image.tag=test",
            "--force-conflicts");
    Sandbox.execute("", Sandbox.command(command, options)).ok();
  }

  private static boolean mayReadSecrets(String namespace) {
    String account = "--as=system:serviceaccount:slipway-system:slipway";
    return Sandbox.kubectl("auth", "can-i", "get", "secrets", "-n", namespace, account).exitCode()
        == 0;
  }

  private static void startPod() throws IOException {
    // With no kube-proxy, the API server can reach the Pod only by name.
    String onLoopback =
        "[{op: replace, path: /spec, value: {type: ExternalName, externalName: localhost}}]";
    Sandbox.kubectl(
            "patch", "service/slipway-api", "-n", "slipway-system", "--type=json", "-p", onLoopback)
        .ok();
    File log = new File("target/operator-pod.log");
    Process pod =
        Sandbox.command(List.of("login", "bash", "-s"))
            .redirectInput(new File("src/test/resources/run-deployment.sh"))
            .redirectErrorStream(true)
            .redirectOutput(log)
            .start();
    String ready = "http://127.0.0.1:8080/q/health/ready";
    await()
        .atMost(ofSeconds(120))
        .pollInterval(ofSeconds(1))
        .until(() -> !pod.isAlive() || Sandbox.login("curl", "--fail", ready).exitCode() == 0);
    assertThat(pod.isAlive()).as("the Pod runs; see %s", log).isTrue();
  }

  private static void endPod() {
    Sandbox.login("podman", "rm", "--force", "--ignore", "--time=5", "slipway").ok();
  }
}
