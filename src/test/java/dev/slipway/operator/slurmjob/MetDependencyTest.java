package dev.slipway.operator.slurmjob;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Manifests;
import dev.slipway.api.Phase;
import dev.slipway.site.FakeSlurm;
import org.junit.jupiter.api.Test;

class MetDependencyTest {
  private static final String AFTER =
      "{command: [b], dependsOn: [{name: first, directoryVariable: FIRST}], suspend: %s}";

  @Test
  void aDependencyStaysMetWhenItsTimeToLiveRemovesItWhileTheDependentIsSuspended() {
    Bench bench = new Bench();
    FakeSlurm.Row first =
        bench.submit("first", "{command: [a], ttlSecondsAfterFinished: 0}").get(0);
    bench.store.create("after", AFTER.formatted(true));
    bench.succeed(first);
    assertThat(bench.store.jobs).containsOnlyKeys("after");

    bench.restart(bench.node);
    bench.store.change(
        "after", job -> job.setSpec(Manifests.job(AFTER.formatted(false)).getSpec()));
    bench.settle();

    assertThat(bench.status("after").phase()).isEqualTo(Phase.Queued);
    assertThat(bench.run("after").files.keySet())
        .anyMatch(name -> bench.run("after").text(name).contains(first.run.directory.key()));
  }
}
