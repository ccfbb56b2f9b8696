package dev.slipway.e2e;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.cloud.tools.jib.api.Containerizer;
import com.google.cloud.tools.jib.api.Jib;
import com.google.cloud.tools.jib.api.RegistryImage;
import dev.slipway.Manual;
import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** One contract, on every runtime that the sandbox has. */
class ContainersIT {
  /** The manual's own example. */
  private static final String TEMPLATE =
      Manual.find(Path.of("docs/containers.md"), "runtime: (.*\\{image}.*)").get(0);

  /** Its profile names software of the host, and a session that only the login node has. */
  private static final Account ACCOUNT =
      Account.with(
          "containers",
          """
          %s
          export PYTHONHOME=/usr PYTHONPATH=/host SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt
          export XDG_RUNTIME_DIR=/run/no-session/$UID
          """
              .formatted(Account.USE_STAND_INS));

  private static final String SAVES =
      "trap 'sleep 2; echo SAVED; exit' TERM; echo ready; while :; do sleep 0.2; done";
  private static final String HOME = "/home/" + ACCOUNT.name();
  private static final String UID = ACCOUNT.shell("id -u");
  private static final Map<String, Cluster> CLUSTERS = new ConcurrentHashMap<>();

  static List<String> mountingAnyPath() {
    return List.of("Apptainer", "Podman", "Charliecloud");
  }

  static Stream<String> pulling() {
    return Stream.concat(mountingAnyPath().stream(), Stream.of("Pyxis", "PodmanHpc"));
  }

  @BeforeAll
  static void squashTheImage() {
    ACCOUNT.shell("mksquashfs $SANDBOX_IMAGE busybox.sqsh -quiet -no-progress -all-root");
  }

  static Stream<String> all() {
    return Stream.concat(pulling(), Stream.of(TEMPLATE));
  }

  @AfterAll
  static void deleteClusters() {
    CLUSTERS.values().forEach(Cluster::close);
  }

  @ParameterizedTest
  @MethodSource("all")
  void gpusMountsPmiAndArgumentsPassThrough(String runtime) {
    String data =
        HOME + (runtime.equals("Pyxis") ? "/data-" : "/data of ") + cluster(runtime).name();
    Sandbox.loginAs(
            ACCOUNT.name(),
            "sh",
            "-c",
            "mkdir -p \"$0\"/in \"$0\"/out; echo read >\"$0\"/in/f",
            data)
        .ok();
    Job job =
        cluster(runtime)
            .run(
                "container",
                """
                image: %s
                nodes: 2
                gpusPerNode: 1
                srunArgs: [--mpi=pmi2]
                mounts:
                  - {path: %2$s/in, mountPath: /data/deep/in, readOnly: true}
                  - {path: %2$s/out, mountPath: /mnt/out}
                command:
                  - sh
                  - -c
                  - |
                    cat /etc/os-release /data/deep/in/f
                    touch /data/deep/in/new 2>/dev/null || touch /new 2>/dev/null || echo read-only
                    touch /mnt/out/$RANK
                    echo "user $USER" `id -u` "$0" $PYTHONHOME $PYTHONPATH $SSL_CERT_FILE
                    test -c /dev/gpu$CUDA_VISIBLE_DEVICES && echo gpu
                    echo cmd=init pmi_version=1 pmi_subversion=1 >&$PMI_FD
                    read command code rest <&$PMI_FD && echo $command $code
                    echo cmd=finalize >&$PMI_FD && read command <&$PMI_FD
                  - "it's \\"é\\" $HOME `x`"
                """
                    .formatted(image(runtime), data));
    job.succeeds();
    assertThat(ACCOUNT.output(job))
        .isEqualTo(
            """
            ID=busybox
            read
            read-only
            user %s %s it's "é" $HOME `x`
            gpu
            cmd=response_to_init rc=0
            """
                .formatted(ACCOUNT.name(), UID)
                .repeat(2));
    assertThat(Sandbox.loginAs(ACCOUNT.name(), "ls", data + "/out").ok()).isEqualTo("0\n1");
  }

  /** An engine may take SIGINT and SIGTERM as meant for itself. */
  @ParameterizedTest
  @MethodSource("all")
  void aWorkloadOutlivesAnInterruptAndHasTimeToSaveOnCancel(String runtime) {
    Job job = start(runtime, "trap 'echo interrupted' INT; " + SAVES);
    signal(job, "INT");
    ACCOUNT.sees(job, "interrupted");

    Plugin.slurm("cancel", "-n", job.namespace(), job.name()).ok();

    job.fails("Cancelled");
    assertThat(ACCOUNT.output(job)).contains("SAVED");
  }

  /** The sandbox's Slurm signals a task's whole process group. Most sites' signals one process. */
  @ParameterizedTest
  @MethodSource("all")
  void aWorkloadSavesWhenOnlyItsTasksOwnProcessIsSignalled(String runtime) {
    Job job = start(runtime, SAVES);
    SlurmJobStatus status = job.reaches(now -> now.nodeList() != null);

    Sandbox.onNode(
            status.nodeList(),
            ACCOUNT.name(),
            "sh",
            "-c",
            "kill -TERM $(pgrep -P $(pgrep -f '^slurmstepd: .%s[.]0]'))".formatted(status.jobId()))
        .ok();

    job.reaches(SlurmJobStatus::finished);
    assertThat(ACCOUNT.output(job)).contains("SAVED");
  }

  @ParameterizedTest
  @MethodSource("all")
  void execOpensAShellOnATerminalAndASignalGoesInAndTheExitCodeComesOut(String runtime)
      throws Exception {
    Job job = start(runtime, "trap 'exit 42' USR1; echo ready; while :; do sleep 0.2; done");
    job.reaches(now -> now.coordinator() != null);

    try (Plugin.Running shell =
        Plugin.Running.onTerminal("kubectl slurm exec -n " + job.namespace() + " " + job.name())) {
      shell.expect("BusyBox");
      shell.type("test -t 0 && cat /etc/os-release; exit 4\n");
      assertThat(shell.exitCode()).isEqualTo(4);
      assertThat(shell.output()).contains("ID=busybox");
    }
    signal(job, "USR1");
    assertThat(job.fails("Error").exitCode()).isEqualTo(42);
  }

  @ParameterizedTest
  @MethodSource("all")
  void aHungTrainerUnderAShellIsDiagnosedSavesAndStartsAgainInPlace(String runtime) {
    Job job =
        cluster(runtime)
            .run(
                "healing",
                """
                image: %s
                checkpoint: {}
                watchdog: {silenceSeconds: 2, startSeconds: 120, diagnose: [echo, diagnosed]}
                restart: {when: [Hung], inPlace: true}
                env: [{name: TRAINER, value: 'trap "touch saved; exit" USR2; echo ready; while :; do sleep 0.2; done'}]
                command: [sh, -c, 'test -e saved || sh -c "$TRAINER"; true']
                """
                    .formatted(image(runtime)));

    assertThat(HealingIT.reasons(job.succeeds())).containsExactly("Hung", "Succeeded");
    assertThat(Plugin.slurm("logs", "-n", job.namespace(), job.name()).ok())
        .contains("] diagnosed");
  }

  @ParameterizedTest
  @MethodSource("all")
  void aKilledJobLeavesNoWorkload(String runtime) throws Exception {
    String marker = cluster(runtime).name();
    Job job = start(runtime, "trap '' TERM; echo ready; while :; do sleep 1; done # " + marker);
    Callable<Integer> search =
        () -> Sandbox.loginAs(ACCOUNT.name(), "pgrep", "-f", "done [#] " + marker).exitCode();
    assertThat(search.call()).isZero();

    signal(job, "KILL");

    await().atMost(ofSeconds(25)).until(search, exitCode -> exitCode == 1);
  }

  @ParameterizedTest
  @MethodSource("pulling")
  void racingJobsPullAPrivateImageOnceAndItsSettingsGiveWay(String runtime) throws Exception {
    Cluster cluster = cluster(runtime);
    String digest = push(cluster.name(), "one");
    addPullSecret(cluster, "right", "sandbox");
    String spec =
        """
        image: registry:5001/%s
        imagePullSecrets: [{name: right}]
        setup: tag=mine program=mine
        env: [{name: BOTH, value: job}]
        command: [sh, -c, 'echo "$RELEASE $BOTH $SLURM_PROCID ${PATH:0:7} $LANG $FI_PROVIDER" `id -u`']
        """
            .formatted(cluster.name());
    List<Job> jobs = Stream.generate(() -> cluster.run("container", spec)).limit(3).toList();
    for (Job job : jobs) {
      job.succeeds();
      assertThat(ACCOUNT.output(job)).isEqualTo("one job 0 /x:/bin image tcp " + UID + "\n");
    }
    assertThat(jobs).filteredOn(job -> batchLog(job).contains("slipway: pulling")).hasSize(1);
    assertThat(Sandbox.loginAs(ACCOUNT.name(), "ls", "scratch/" + cluster.name() + "/images").ok())
        .contains(digest.replace(':', '-'))
        .doesNotContain("incoming");

    push(cluster.name(), "two");
    Job moved = cluster.run("container", spec);
    Job pinned = cluster.run("container", spec.replaceFirst("\n", "@" + digest + "\n"));
    ACCOUNT.sees(moved, "two job");
    ACCOUNT.sees(pinned, "one job");
    assertThat(batchLog(pinned)).doesNotContain("pulling");
  }

  @ParameterizedTest
  @CsvSource({
    "/no/such/image,          the image /no/such/image does not exist",
    "registry:5000/nothing:1, the image registry:5000/nothing:1 does not exist",
    "registry:5001/busybox,   registry:5001 refuses access to the image registry:5001/busybox",
    "registry:5999/busybox,   registry:5999 cannot be asked",
    "Not An Image,            is neither an absolute path"
  })
  void anImageThatCannotBeHadIsNamed(String image, String message) {
    Job job = cluster("Apptainer").run("container", "image: %s\ncommand: [id]".formatted(image));
    assertThat(job.reaches(Phase.Failed).message()).contains(message);
  }

  @Test
  void aWrongPasswordIsRefusedAndNotShown() {
    addPullSecret(cluster("Apptainer"), "wrong", "hunter2");
    Job job =
        cluster("Apptainer")
            .run(
                "container",
                "image: registry:5001/busybox\nimagePullSecrets: [{name: wrong}]\ncommand: [id]");
    assertThat(job.fails("Error") + batchLog(job))
        .contains("refuses access")
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @MethodSource("mountingAnyPath")
  void anyPathCanBeMounted(String runtime) {
    String odd = "a,b:c=\"d\" 'é' \\$HOME `x`\n%j";
    String source = HOME + "/" + cluster(runtime).name() + odd;
    Sandbox.loginAs(ACCOUNT.name(), "sh", "-c", "mkdir \"$0\" && echo found >\"$0\"/f", source)
        .ok();
    String spec =
        "image: %s\nmounts: [{path: %s, mountPath: %s}]\ncommand: [sh, -c, 'cat /mnt/*/f; echo /mnt/*']";
    Job job =
        cluster(runtime)
            .run(
                "container",
                spec.formatted(image(runtime), new TextNode(source), new TextNode("/mnt/" + odd)));
    job.succeeds();
    assertThat(ACCOUNT.output(job)).isEqualTo("found\n/mnt/" + odd + "\n");
  }

  private static String image(String runtime) {
    return runtime.equals("Pyxis") ? HOME + "/busybox.sqsh" : Sandbox.image();
  }

  private static Cluster withRuntime(String runtime) {
    return ACCOUNT.cluster("runtime: '" + runtime + "'");
  }

  private static Cluster cluster(String runtime) {
    return CLUSTERS.computeIfAbsent(runtime, ContainersIT::withRuntime);
  }

  private static Job start(String runtime, String script) {
    Job job =
        cluster(runtime)
            .run(
                "container",
                "image: %s\ncommand: [sh, -c, \"%s\"]".formatted(image(runtime), script));
    ACCOUNT.sees(job, "ready");
    return job;
  }

  private static void signal(Job job, String signal) {
    Sandbox.loginAs(
            ACCOUNT.name(),
            "scancel",
            "--signal=" + signal,
            job.reaches(Phase.Running).jobId() + ".0")
        .ok();
  }

  private static String batchLog(Job job) {
    return Sandbox.loginAs(ACCOUNT.name(), "cat", job.status().directory() + "/logs/slurm.log")
        .ok();
  }

  private static void addPullSecret(Cluster cluster, String name, String password) {
    String command =
        "create secret docker-registry %s -n %s --docker-server=registry:5001"
            + " --docker-username=sandbox --docker-password=%s";
    Sandbox.kubectl(command.formatted(name, cluster.name(), password).split(" ")).ok();
  }

  /** Pushes BusyBox with an entry point, a user and variables that must not get in the way. */
  private static synchronized String push(String repository, String release) throws Exception {
    String registry = "127.0.0.1:" + Sandbox.forward("registry", 5000) + "/";
    Path cache = Path.of("target/jib");
    return Jib.from(RegistryImage.named(registry + "busybox"))
        .setEntrypoint("false")
        .setUser("1234")
        .setEnvironment(
            Map.of(
                "RELEASE",
                release,
                "BOTH",
                "image",
                "SLURM_PROCID",
                "9",
                "PATH",
                "/x:/bin",
                "LANG",
                "image"))
        .containerize(
            Containerizer.to(RegistryImage.named(registry + repository))
                .setAllowInsecureRegistries(true)
                .setBaseImageLayersCache(cache)
                .setApplicationLayersCache(cache))
        .getDigest()
        .toString();
  }
}
