package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A user's script runs on a node for which there is no init. */
class ScriptWithoutInitIT {
  private static StrayRun original;

  @BeforeAll
  static void stage() {
    original =
        StrayRun.of(
            """
            script:
              inline: |
                #!/bin/sh
                echo last words
                trap 'exit $CODE' TERM
                [ $CAUSE != Signalled ] || { kill $PPID; while :; do sleep 0.1; done; }
                exit $CODE
            """);
  }

  @ParameterizedTest
  @CsvSource({
    "'', 0, Succeeded",
    "'', 7, Error",
    "'', 137, Error",
    "3, 137, Error",
    "'', 0, Signalled",
    "3, 7, Signalled"
  })
  void itLeavesTheSameRecordsAsWithOneButForUsage(String index, int code, String cause) {
    StrayRun with = original.copy();
    StrayRun without = original.copy();
    without.shell("sed -i 's|^init=.*|init=/no/such|' batch");

    for (StrayRun run : List.of(with, without)) {
      assertThat(
              run.startAs(
                  StrayRun.FORGOTTEN,
                  "SLURMD_NODENAME=n1",
                  "SLURM_ARRAY_TASK_ID=" + index,
                  "CODE=" + code,
                  "CAUSE=" + cause))
          .isEqualTo(code);
    }

    String usage = "grep -c ^usage= attempts/*/ended || true";
    assertThat(List.of(with.shell(usage), without.shell(usage))).containsExactly("1", "0");
    String records =
        "find . -name usage -prune -o -type f -print | sort; cat slurm.log; sed -n '/^usage=/d; s/^time=.*/time/; /=\\|time/p' attempts/*/ended | sort -u";
    assertThat(without.shell(records))
        .isEqualTo(with.shell(records))
        .contains("cause=" + cause + "\nexitCode=" + code);
  }

  @Test
  void anInitWhoseJvmDoesNotStartIsDoneWithoutAndAFinalRecordStillHolds() {
    StrayRun run = original.copy();
    run.shell(
        "install -D %s broken/$(uname -m)/bin/slipway-init; sed -i \"s|^init=.*|init=$PWD/broken|\" batch"
            .formatted(Sandbox.INIT));
    for (String restarts : List.of("0", "1")) {
      assertThat(
              run.startAs(
                  StrayRun.FORGOTTEN, "CODE=0", "CAUSE=none", "SLURM_RESTART_COUNT=" + restarts))
          .isZero();
    }
    assertThat(run.shell("cat slurm.log")).containsOnlyOnce("last words");
  }
}
