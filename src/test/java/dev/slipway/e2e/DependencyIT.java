package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

@SlurmSensitive
class DependencyIT {
  private static String after(Job other, String state) {
    return "{command: ['true'], dependsOn: [{name: %s, state: %s}]}".formatted(other.name(), state);
  }

  @Test
  void aPipelineAppliedBackwardsRunsInOrder() {
    Job report = Job.example("pipeline.yaml", "report");

    report.succeeds();

    assertThat(report.output()).endsWith("model of 6 tokens");
  }

  @Test
  void slurmHoldsAWholeChainAndEachLinkFollowsTheOutcome() {
    Job first = Job.named("first");
    Job onSuccess = Job.run("on-success", after(first, "Succeeded"));
    Job onFailure = Job.run("on-failure", after(first, "Failed"));
    Job last = Job.run("last", after(onSuccess, "Succeeded"));
    assertThat(onSuccess.waitsFor("WaitingForDependency").message())
        .contains(first.name(), "does not exist");

    first.create("{command: ['false'], sbatchArgs: [--begin=now+3600]}");

    assertThat(last.inSlurm()).contains("Dependency=afterok:" + onSuccess.status().jobId());
    assertThat(onFailure.inSlurm()).contains("Dependency=afternotok:" + first.status().jobId());
    Job.shell("scontrol update StartTime=now JobId=" + first.status().jobId());
    onFailure.succeeds();
    onSuccess.fails("DependencyFailed");
    last.fails("DependencyFailed");
  }

  @Test
  void aJobThatHasEndedIsNotNamedToSlurmWhichMayHaveForgottenIt() {
    Job earlier = Job.run("earlier", "command: ['true']");
    earlier.succeeds();

    Job later = Job.run("later", after(earlier, "Succeeded"));
    Job never = Job.run("never", after(earlier, "Failed"));

    assertThat(Job.shell("sacct -nXPo SubmitLine -j " + later.succeeds().jobId()))
        .doesNotContain("--dependency");
    assertThat(never.fails("DependencyFailed").jobId()).isNull();
  }

  @Test
  void aCycleFailsEveryMember() {
    Job one = Job.named("one");
    Job two = Job.run("two", after(one, "Finished"));
    one.create(after(two, "Finished"));

    assertThat(one.fails("DependencyFailed").message()).contains("cycle", one.name(), two.name());
    assertThat(two.fails("DependencyFailed").message()).contains("cycle");
  }
}
