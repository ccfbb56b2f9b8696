package dev.slipway.e2e;

import static dev.slipway.e2e.Plugin.slurm;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to Pyxis and Enroot, on their stand-ins. ContainersIT has the rest. */
class PyxisIT {
  private static final String DRIVER = "ls /usr/lib/libcuda.so.1 2>/dev/null || echo no driver";

  private static Account account;
  private static Cluster cluster;
  private static String images;

  @BeforeAll
  static void makeSite() {
    account =
        Account.with(
            "pyxis", "export PATH=" + Account.STAND_INS + "/pyxis:$PATH OMP_NUM_THREADS=3");
    images = "image: /home/" + account.name();
    account.shell(
        """
        squash() { mksquashfs image "$1.sqsh" -quiet -no-progress -all-root; }
        cp -a "$SANDBOX_IMAGE" image && squash plain &&
          echo PYTORCH_VERSION=2 >image/etc/environment && squash pytorch &&
          rm image/bin/sh && squash shell-less
        """);
    cluster = account.cluster("");
  }

  @AfterAll
  static void removeSite() {
    cluster.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"$oauthtoken", "ci-bot"})
  void anyLoginReachesATokenServiceOnAnotherHost(String user) {
    try (Cluster own = account.cluster("")) {
      Sandbox.kubectl(
              "create",
              "secret",
              "docker-registry",
              "pull",
              "--namespace=" + own.name(),
              "--docker-server=registry:5002",
              "--docker-username=" + user,
              "--docker-password=a b\\c \"$d\" 'e' #f")
          .ok();
      Job job =
          own.run(
              "token",
              "image: registry:5002/busybox\nimagePullSecrets: [{name: pull}]\ncommand: [echo, pulled]");

      job.succeeds();

      assertThat(account.output(job)).isEqualTo("pulled\n");
      assertThat(
              account.shell(
                  "grep -rlF \"'e' #f\" scratch/" + own.name() + "/{images,records,jobs} || true"))
          .isEmpty();
    }
  }

  @Test
  void aPlainImageGetsTheDriverAndExecJoinsItsContainer() {
    Job job =
        cluster.run(
            "driver",
            images
                + "/plain.sqsh\ngpusPerNode: 1\ncommand: [sh, -c, '"
                + DRIVER
                + "; echo up; exec sleep 600']");
    account.sees(job, "up");
    assertThat(account.output(job)).isEqualTo("/usr/lib/libcuda.so.1\nup\n");

    String seen =
        slurm(
                "exec",
                "-n",
                cluster.name(),
                job.name(),
                "--",
                "sh",
                "-c",
                DRIVER + "; awk '$5 == \"/\" { print $4 }' /proc/self/mountinfo")
            .ok();

    assertThat(seen)
        .startsWith("/usr/lib/libcuda.so.1\n")
        .contains("pyxis_" + job.status().jobId() + ".0");
    job.delete();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "gpusPerNode: 1\nenv: [{name: NVIDIA_VISIBLE_DEVICES, value: void}]"})
  void thereIsNoDriverWithoutAGpuOrWhereTheJobTurnsItOff(String fields) {
    Job job =
        cluster.run(
            "no-driver", images + "/plain.sqsh\ncommand: [sh, -c, '" + DRIVER + "']\n" + fields);

    job.succeeds();

    assertThat(account.output(job)).isEqualTo("no driver\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      coordinator: {interface: eth0}                                            | 10.77.0.1[1-4] (?!6[1-5]...)[0-9]+ own
      env: [{name: MASTER_PORT, value: '61777'}, {name: OMP_NUM_THREADS, value: '7'}] | \\S+ 61777 7
      setup: export OMP_NUM_THREADS=3                                           | \\S+ [0-9]+ 3
      """)
  void onlyEnvAndSetupPresetWhatTheHookForPyTorchSets(String field, String expected) {
    Job job =
        cluster.run(
            "hook",
            images
                + "/pytorch.sqsh\nnodes: 1\ntasks: 2\n"
                + field
                + "\ncommand: [sh, -c, 'echo $MASTER_ADDR $MASTER_PORT ${MKL_NUM_THREADS:+own} ${MKL_NUM_THREADS:+#} $OMP_NUM_THREADS']");

    job.succeeds();

    // The init sets MKL's threads only where it chooses OpenMP's too.
    assertThat(account.output(job).replaceAll(" # .*", "").lines())
        .hasSize(2)
        .allMatch(line -> line.matches(expected));
  }

  @Test
  void aContainerThatCannotStartIsExplained() {
    Job job = cluster.run("shell-less", images + "/shell-less.sqsh\ncommand: [id]");

    assertThat(job.fails("Error").message()).contains("container", "/bin/sh");
  }
}
