package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.slurm.IndexSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackedIT {
  @TempDir Path project;

  @Test
  @SlurmSensitive
  void twoThousandElementsRunOnceInOneAllocationAndEachHasItsLog() {
    Job job = Job.example("packed.yaml", "packed");

    assertThat(job.succeeds().array())
        .isEqualTo(new SlurmJobStatus.Elements("0-1999", null, null, null));
    assertThat(
            Plugin.slurm("logs", "packed").ok().lines().filter(line -> line.startsWith("[index")))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 2000).mapToObj(i -> "[index " + i + "] sample " + i).toList());
    assertThat(Plugin.slurm("logs", "packed", "--index", "1234").ok()).isEqualTo("sample 1234");
  }

  @Test
  void anElementFailsRestartsRunsOutOfTimeOrIsCancelledAlone() {
    Job job =
        Job.run(
            "mixed",
            """
        image: %s
        timeLimit: 20s
        terminationGraceSeconds: 1
        restart: {when: [Error], limit: 1}
        array: {indices: 0-4, packing: {elementsPerNode: 5}}
        command:
          - sh
          - -c
          - |
            case $SLURM_ARRAY_TASK_ID.$SLIPWAY_ATTEMPT in
              0.0) printf 'world of %%s' $WORLD_SIZE;; 1.0) exit 1;; 2.*) echo bad fold; exit 5;;
              3.0|4.0) trap 'exit 0' TERM; sleep 600 & wait;;
            esac
        """
                .formatted(Sandbox.image()));
    Job after = Job.run("after", "{command: ['true'], dependsOn: [{name: " + job.name() + "}]}");
    job.reaches(status -> status.array() != null && "3-4".equals(status.array().running()));
    Plugin.slurm("cancel", job.name(), "--index", "4").ok();

    SlurmJobStatus status = job.fails("Error");
    assertThat(status.exitCode()).isEqualTo(5);
    assertThat(status.failure().logTail()).isEqualTo("bad fold");
    assertThat(Plugin.slurm("status", job.name()).ok().replaceAll(" +", " "))
        .contains(
            """
            0 Succeeded Succeeded 0 1
            1 Succeeded Succeeded 0 2
            2 Failed Error 5 2
            3 Failed TimeLimit 0 1
            4 Failed Cancelled 0 1
            """);
    assertThat(Plugin.slurm("logs", job.name(), "--index", "0").stdout()).isEqualTo("world of 1");
    assertThat(Plugin.slurm("logs", job.name(), "--failed", "--tail", "1").ok())
        .isEqualTo("[index 2 attempt 1] bad fold");
    after.fails("DependencyFailed");
  }

  @Test
  void aSuspendRunsNoShortElementTwice() {
    Job job =
        Job.run(
            "paused",
            """
        array: {indices: 0-299, packing: {elementsPerNode: 4, allocations: 2}}
        command: [sh, -c, 'echo $SLURM_ARRAY_TASK_ID >>ran; [ -e hurry ] || sleep 1']
        """);
    String directory =
        job.reaches(status -> status.array() != null && status.array().running() != null)
            .directory();
    job.suspend(true);
    assertThat(job.reaches(Phase.Suspended).array().pending()).endsWith("299");
    Job.shell("touch " + directory + "/hurry");
    job.suspend(false);

    job.succeeds();
    assertThat(Job.shell("cat " + directory + "/ran").lines()).doesNotHaveDuplicates().hasSize(300);
  }

  @Test
  void listsThatOutgrowTheStatusAreWholeThroughThePlugin() {
    Job job =
        Job.run(
            "scattered",
            """
        array: {indices: 0-4999, packing: {elementsPerNode: 4}}
        command: [sh, -c, 'exit $$(($SLURM_ARRAY_TASK_ID * $SLURM_ARRAY_TASK_ID % 101 % 2))']
        """);
    IndexSet failed = IndexSet.of(IntStream.range(0, 5000).filter(i -> i * i % 101 % 2 == 1));

    assertThat(job.fails("Error").array().counts())
        .isEqualTo(new SlurmJobStatus.Counts(5000 - failed.size(), failed.size(), 0, 0));
    assertThat(Plugin.slurm("rerun", job.name(), "--failed", "--dry-run=client", "-o", "json").ok())
        .contains('"' + failed.toString() + '"');
  }

  @Test
  void aPyTorchSweepSharesEachGpuAmongFourAndRerunFinishesWhatFailed() throws IOException {
    Files.writeString(
        project.resolve("train.py"),
        """
        import json, os, sys, torch
        seed = int(sys.argv[1])
        assert seed != 5 or "MENDED" in os.environ
        torch.manual_seed(seed)
        weight = torch.randn(1, requires_grad=True)
        for _ in range(50):
            (weight - 3).square().sum().backward()
            weight.data -= 0.1 * weight.grad
            weight.grad = None
        json.dump({"weight": round(weight.item())}, open("metrics.json", "w"))
        print("gpu", os.environ["CUDA_VISIBLE_DEVICES"])
        """);
    String session =
        """
        cd "$0"
        kubectl slurm run --name "$1" --sweep SEED=0,1,2,3,4,5,6,7 --pack 8 --set array.packing.elementsPerGpu=4 \
          -- %s train.py '$(SEED)' | grep -o 'gpu .*' | sort | uniq -c | awk '{print $1}' | sort | xargs
        again=$(kubectl slurm rerun "$1" --failed --env MENDED=1)
        kubectl slurm wait "$again" >/dev/null
        kubectl slurm status "$again" --metrics metrics.json | tail -n 1 | xargs
        kubectl slurm ls "$again:5" | grep -c train.py || true
        """
            .formatted(Sandbox.PYTHON);

    assertThat(
            Sandbox.run("bash", "-ec", session, project.toString(), Job.unique("sweep"))
                .ok()
                .lines())
        .containsExactly("3 4", "5 5 3", "0");
  }
}
