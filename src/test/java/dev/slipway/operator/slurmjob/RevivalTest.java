package dev.slipway.operator.slurmjob;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.site.FakeSlurm;
import dev.slipway.site.Intercepted;
import dev.slipway.site.JobCall;
import dev.slipway.site.JobReply;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs whose batch script is killed outright. */
class RevivalTest {
  private static final String JOB =
      "{command: [train], restart: {when: [Error, NodeFailure], limit: 2}%s}";

  private final Bench bench = new Bench();

  private FakeSlurm.Row submit() {
    return bench.submit("job", JOB.formatted("")).get(0);
  }

  @Test
  void anotherAttemptFollowsUnderTheSameIdUntilTheLimitIsUsedUp() {
    FakeSlurm.Row row = submit();
    bench.attempt(row, "", "FAILED");

    assertThat(bench.status("job").phase()).isEqualTo(Phase.Queued);
    assertThat(bench.operator.events)
        .extracting(JobEvent::reason)
        .contains("NodeFailure", "Requeued");

    bench.attempt(row, "", "FAILED");
    bench.attempt(row, "", "FAILED");

    assertThat(bench.status("job").phase()).isEqualTo(Phase.Failed);
    assertThat(bench.status("job").attempts()).hasSize(3);
    assertThat(row.restarts).isEqualTo(2);
    assertThat(bench.node.slurm.calls).isOne();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      NodeFailure | ''                                       | NODE_FAIL     | 1
      NodeFailure | ''                                       | COMPLETING    | 0
      NodeFailure | ''                                       | CANCELLED     | 0
      NodeFailure | ''                                       | COMPLETED     | 0
      NodeFailure | ''                                       | OUT_OF_MEMORY | 0
      NodeFailure | cause=Error                              | FAILED        | 0
      NodeFailure | cause=Signalled exitCode=3 time=1        | FAILED        | 0
      Error       | ''                                       | FAILED        | 0
      Error, NodeFailure | cause=Error inPlace=1 time=1      | FAILED        | 1
      Error, NodeFailure | cause=Error final=final time=1    | FAILED        | 0
      """)
  void onlyADeathThatRestartCoversIsRequeued(
      String when, String ended, String state, int requeues) {
    FakeSlurm.Row row =
        bench.submit("job", "{command: [train], restart: {when: [" + when + "]}}").get(0);
    bench.attempt(row, ended, state);

    assertThat(row.restarts).isEqualTo(requeues);
  }

  @Test
  void aStartThatIsKilledBeforeItsRecordIsRepeatedButNotForEver() {
    FakeSlurm.Row row = submit();
    bench.attempt(row, "cause=Error exitCode=1 time=1", "RUNNING");
    row.requeue(false);
    for (int start = 0; start < 10; start++) {
      row.state = "FAILED";
      bench.settle();
    }

    assertThat(row.restarts).isEqualTo(4);
    assertThat(bench.status("job").phase()).isEqualTo(Phase.Failed);
  }

  @Test
  void aJobThatIsCancelledOrThatSlurmHasForgottenFails() {
    FakeSlurm.Row forgotten = submit();
    FakeSlurm.Row cancelled = bench.submit("other", JOB.formatted("")).get(0);
    forgotten.forgotten = true;
    forgotten.state = "FAILED";
    cancelled.state = "FAILED";
    bench.store.cancel("other");
    List.of(forgotten, cancelled).forEach(row -> bench.attempt(row, "", "FAILED"));

    assertThat(bench.store.jobs.values()).allMatch(job -> job.status().phase() == Phase.Failed);
    assertThat(forgotten.restarts + cancelled.restarts).isZero();
  }

  @ParameterizedTest
  @CsvSource({"Requested operation is presently disabled, Failed", "Socket timed out, Running"})
  void aRefusalIsFinalAndNoAnswerIsNot(String complaint, Phase phase) {
    FakeSlurm.Row row = submit();
    AtomicInteger tries = new AtomicInteger();
    bench.restart(
        Intercepted.node(
            bench.node,
            (method, arguments, call) -> {
              if (method.equals("call")
                  && ((List<?>) arguments[0])
                      .stream().anyMatch(JobCall.Control.class::isInstance)) {
                tries.incrementAndGet();
                JobReply.Made look =
                    (JobReply.Made)
                        bench.node.call(List.of(new JobCall.Look(row.run.directory))).get(0);
                return List.of(new JobReply.Made(look.record(), false, complaint));
              }
              return call.make();
            }));
    bench.attempt(row, "", "FAILED");

    assertThat(bench.status("job").phase()).isEqualTo(phase);
    assertThat(tries.get() == 1).isEqualTo(phase.isFinal());
    assertThat(bench.status("job").message().contains("Slurm would not requeue it"))
        .isEqualTo(phase.isFinal());
  }

  @Test
  void anElementIsRequeuedAloneAndNeverShowsAsFailedMeanwhile() {
    List<FakeSlurm.Row> rows = bench.submit("job", JOB.formatted(", array: {indices: 0-2}"));
    bench.succeed(rows.get(0));
    rows.get(1).run.results.put(1, 3);
    bench.attempt(rows.get(1), "cause=Error exitCode=3 final=final time=1", "FAILED");
    bench.attempt(rows.get(2), "", "FAILED");

    assertThat(rows).extracting(row -> row.restarts).containsExactly(0, 0, 1);
    assertThat(bench.status("job").array())
        .isEqualTo(new SlurmJobStatus.Elements("0", "1", null, "2"));

    bench.attempt(rows.get(2), "", "FAILED");
    bench.attempt(rows.get(2), "", "FAILED");
    assertThat(bench.status("job").phase()).isEqualTo(Phase.Failed);
  }

  @ParameterizedTest
  @CsvSource({"Finished", "Succeeded"})
  void aJobThatWaitsForItIsKeptFromSlurmWhichWouldStartOrCancelItTooSoon(String state) {
    FakeSlurm.Row row = submit();
    bench.store.create("after", "{command: [a], dependsOn: [{name: job, state: " + state + "}]}");
    bench.attempt(row, "", "FAILED");
    assertThat(bench.status("after").reason()).isEqualTo("WaitingForDependency");

    bench.succeed(row);
    assertThat(bench.status("after").phase()).isEqualTo(Phase.Queued);
  }
}
