package dev.slipway.lifecycle;

import static dev.slipway.lifecycle.Scene.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.QueueEntry;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleTest {
  private static final BlockingCondition DOWN =
      BlockingCondition.outage(Reason.Unreachable, "No route.");
  private static final RemoteOperation POLITE_CANCEL =
      new RemoteOperation.Stop(RemoteOperation.Halt.CANCEL, true);
  private static final JobRecord.Flaw DAMAGED = new JobRecord.Flaw.Damaged("start");
  private static final JobRecord.Flaw NEWER = new JobRecord.Flaw.NewerFormat(3);
  private static final String TIMED_OUT = "sbatch: error: Socket timed out on send/recv operation";

  private static Scene job() {
    return new Scene("");
  }

  /** Each row: what it proves, the scene, "phase reason" afterwards, and the action. */
  static Stream<Arguments> table() {
    return Stream.of(
        arguments("a new job is staged first", job(), "", "Stage"),
        arguments(
            "one write then stores its run id, and that it is staged",
            job().with(s -> s.read = true).with(s -> s.present = true),
            "",
            "staged-on=east"),
        arguments(
            "after which it is never staged again",
            job()
                .adopted()
                .with(
                    s ->
                        s.job
                            .getMetadata()
                            .getAnnotations()
                            .put(SlurmJob.STAGED, RunId.fresh(s.job)))
                .with(s -> s.read = true)
                .listed(1, true),
            "Failed Lost",
            ""),
        arguments(
            "a job says that its login is connecting",
            job().with(s -> s.connected = false),
            "Pending Connecting",
            ""),
        arguments(
            "a job that gave its start claim back is submitted again",
            job().running().returned(),
            "Pending Submitting",
            "Submit[claim=2"),
        arguments(
            "but not one whose claim is merely missing",
            job().running().with(s -> s.start = null).listed(999, true).tidied(),
            "Failed Lost",
            ""),
        arguments(
            "nor an array",
            job().running().returned().with(s -> s.indices = "0-1").listed("FAILED").tidied(),
            "Failed Error",
            ""),
        arguments(
            "nor a script",
            new Scene("script: {inline: x}").running().returned().listed("FAILED").tidied(),
            "Failed Error",
            ""),
        arguments(
            "a job with a damaged record is stopped",
            job().running().with(s -> s.flaw = DAMAGED),
            "Running Cancelling",
            "Stop[halt=CANCEL"),
        arguments(
            "and then fails",
            job().running().with(s -> s.flaw = DAMAGED).listed("CANCELLED").tidied(),
            "Failed RecordDamaged",
            ""),
        arguments(
            "a newer format is left alone",
            job().running().with(s -> s.flaw = NEWER).listed("FAILED"),
            "Running Running",
            ""),
        arguments(
            "but can be deleted",
            job().running().with(s -> s.flaw = NEWER).deleting(),
            "Running Deleting",
            "Stop[halt=CANCEL"),
        arguments(
            "a job is not called held while its hold fails",
            new Scene("")
                .accepted()
                .with(s -> s.job.setSpec(new Scene("suspend: true").job.getSpec()))
                .with(s -> s.suspended = true)
                .with(s -> s.blocker = BlockingCondition.waiting(Reason.CommandFailed, "")),
            "Queued Suspending",
            "Stop[halt=SUSPEND"),
        arguments("an adopted job is staged", job().adopted(), "", "Stage"),
        arguments(
            "a run id copied from another name is replaced",
            job()
                .adopted()
                .with(s -> s.job.getMetadata().setName("copy"))
                .with(s -> s.read = true)
                .with(s -> s.present = true),
            "",
            "AddFinalizer"),
        arguments(
            "a foreign job is left alone",
            new Scene("managedBy: other").with(s -> s.fault = "bad"),
            "",
            ""),
        arguments("a fault is final", job().with(s -> s.fault = "bad"), "Failed Invalid", ""),
        arguments(
            "no login is no failure",
            job().with(s -> s.connected = false).with(s -> s.blocker = DOWN),
            "Pending Unreachable",
            ""),
        arguments(
            "a suspended job stays out", new Scene("suspend: true"), "Suspended Suspended", ""),
        arguments(
            "a missing dependency waits",
            job().with(s -> s.dependencies = new Dependencies.Waiting("")),
            "Pending WaitingForDependency",
            ""),
        arguments(
            "an unmeetable one fails",
            job().with(s -> s.dependencies = new Dependencies.Unmeetable("")),
            "Failed DependencyFailed",
            ""),
        arguments(
            "a staged job is submitted", job().staged(), "Pending Submitting", "Submit[claim=1"),
        arguments("an accepted job is queued", job().accepted(), "Queued Submitted", ""),
        arguments(
            "a refusal is recorded",
            job().answered(1, "Invalid partition"),
            "Pending Submitting",
            "Finish"),
        arguments(
            "and is then final",
            job().answered(1, "Invalid partition").tidied(),
            "Failed Rejected",
            ""),
        arguments(
            "an absent controller is tried again",
            job().answered(1, "(connect failure)"),
            "Pending SubmitDeferred",
            "Submit[claim=2"),
        arguments(
            "an unknown answer is not repeated",
            job().answered(1, TIMED_OUT),
            "Pending SubmitUnconfirmed",
            ""),
        arguments(
            "nor after an early search",
            job().answered(null, "").listed(30, true),
            "Pending SubmitUnconfirmed",
            ""),
        arguments(
            "nor by our own clock",
            job().answered(null, "").with(s -> s.now = s.now.plusSeconds(9999)),
            "Pending SubmitUnconfirmed",
            ""),
        arguments(
            "but after a late one",
            job().answered(null, "").listed(46, false),
            "Pending Submitting",
            "Submit[claim=2"),
        arguments(
            "a job that did land is adopted",
            job().answered(1, TIMED_OUT).listed("PENDING"),
            "Queued Submitted",
            ""),
        arguments(
            "a job that the controller dropped is sent again",
            job().accepted().listed(46, true),
            "Pending Submitting",
            "Submit[claim=2"),
        arguments(
            "but not if it may have been cancelled",
            job().accepted().listed(46, false).tidied(),
            "Failed Lost",
            ""),
        arguments("a started job runs", job().running(), "Running Running", ""),
        arguments(
            "a strange state is alive",
            job().accepted().listed("LEVITATING"),
            "Running Running",
            ""),
        arguments(
            "the winner is followed, not the loser",
            job()
                .running()
                .with(s -> s.start = "6")
                .listed(1, false, row("7", "FAILED", "", 0), row("6", "RUNNING", "", 0)),
            "Running Running",
            ""),
        arguments(
            "an outage changes no phase",
            job().running().with(s -> s.read = false).with(s -> s.blocker = DOWN),
            "Running Running",
            "Look"),
        arguments(
            "a job's own record is final",
            job().running().ended("cause=Error exitCode=3 final=yes time=1"),
            "Failed Error",
            ""),
        arguments(
            "after Slurm has forgotten it too",
            job().running().ended("cause=Succeeded final=yes time=1").listed(999, false),
            "Succeeded Completed",
            ""),
        arguments(
            "secrets go before the final phase",
            job().running().ended("cause=Succeeded final=yes time=1").with(s -> s.secrets = true),
            "Running Running",
            "Finish"),
        arguments(
            "a signalled exit waits for Slurm",
            job().running().ended("cause=Signalled exitCode=0 time=1"),
            "Running Completing",
            ""),
        arguments(
            "which may say time limit",
            job().running().ended("cause=Signalled exitCode=0 time=1").listed("TIMEOUT").tidied(),
            "Failed TimeLimit",
            ""),
        arguments(
            "or memory",
            job()
                .running()
                .ended("cause=Error exitCode=137 time=1")
                .listed("OUT_OF_MEMORY")
                .tidied(),
            "Failed OutOfMemory",
            ""),
        arguments(
            "or nothing",
            job().running().ended("cause=Signalled exitCode=0 time=1").listed(999, false).tidied(),
            "Failed Lost",
            ""),
        arguments(
            "a purged job is not staged again",
            job().running().with(s -> s.present = false).listed("RUNNING"),
            "Running Running",
            ""),
        arguments(
            "and is lost once Slurm has none",
            job().staged().with(s -> s.present = false).listed(1, true),
            "Failed Lost",
            ""),
        arguments(
            "nor is one whose claims were purged",
            job().accepted().with(s -> s.claim = null),
            "Queued Submitted",
            ""),
        arguments(
            "a wanted requeue is queued",
            new Scene("restart: {when: [NodeFailure]}")
                .running()
                .listed(1, false, row("7", "PENDING", "BeginTime", 1)),
            "Queued BeginTime",
            ""),
        arguments(
            "an unwanted one is cancelled",
            job().running().listed(1, false, row("7", "PENDING", "BeginTime", 1)),
            "Running Running",
            "clearQueue=true"),
        arguments(
            "and fails",
            job().running().listed(1, false, row("7", "PENDING", "BeginTime", 1)).tidied(),
            "Failed NodeFailure",
            ""),
        arguments(
            "Slurm's own pause shows",
            job().running().listed("SUSPENDED"),
            "Suspended SuspendedBySlurm",
            ""),
        arguments(
            "a held mark is released",
            job().accepted().with(s -> s.suspended = true),
            "Queued Submitted",
            "Resume"),
        arguments(
            "a restored object looks before it stages", job().adopted().restored(), "", "Look"),
        arguments("and finds its job", job().running().restored(), "Running Running", ""),
        arguments(
            "unless its run id is spent",
            job().running().restored().with(s -> s.deleted = true),
            "Pending AlreadyRan",
            ""),
        arguments(
            "a deleted job is stopped politely",
            job().running().deleting(),
            "Running Deleting",
            "polite=true"),
        arguments(
            "and is waited for",
            job().running().deleting().did(POLITE_CANCEL).listed("RUNNING"),
            "Running Deleting",
            ""),
        arguments(
            "but not for ever",
            job()
                .running()
                .deleting()
                .did(POLITE_CANCEL)
                .listed("RUNNING")
                .with(s -> s.now = s.now.plusSeconds(41)),
            "Running Deleting",
            "polite=false"),
        arguments(
            "its run id is then spent",
            job().running().deleting().did(POLITE_CANCEL).listed("CANCELLED"),
            "Running Deleting",
            "Discard"),
        arguments(
            "and the object let go",
            job().running().deleting().did(new RemoteOperation.Discard()),
            "Running Running",
            "RemoveFinalizer"),
        arguments(
            "it is held while the cluster is away",
            job().running().deleting().with(s -> s.connected = false).with(s -> s.read = false),
            "Running Deleting",
            ""),
        arguments(
            "but not if it was never staged",
            job().adopted().deleting().with(s -> s.blocker = DOWN),
            "",
            "RemoveFinalizer"),
        arguments(
            "a final job needs no finalizer",
            job().with(s -> s.fault = "bad").stored().adopted(),
            "Failed Invalid",
            "RemoveFinalizer"),
        arguments(
            "a final job expires",
            new Scene("ttlSecondsAfterFinished: 0").with(s -> s.fault = "bad").stored(),
            "Failed Invalid",
            "Expire"),
        arguments(
            "not before its time",
            new Scene("ttlSecondsAfterFinished: 9").with(s -> s.fault = "bad").stored(),
            "Failed Invalid",
            ""));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("table")
  void decides(String claim, Scene scene, String verdict, String action) {
    Decision decision = scene.decide();

    SlurmJobStatus status = decision.status();
    assertThat(status.phase() == null ? "" : status.phase() + " " + status.reason())
        .isEqualTo(verdict);
    if (action.isEmpty()) {
      assertThat(decision.action()).isNull();
    } else {
      assertThat(String.valueOf(decision.action())).contains(action);
    }
  }

  @Test
  void theDirectoryIsInTheStatusThatGoesWithASubmission() {
    Decision decision =
        job().adopted().with(s -> s.read = true).with(s -> s.present = true).decide();

    assertThat(decision.status().directory()).isEqualTo("/state/jobs/lab.train.0");
    assertThat(decision.action()).isEqualTo(new Action.Request(new RemoteOperation.Submit(1, "")));
  }

  @Test
  void anExitCodeThatOnlySlurmGivesIsNotPutDownToTheWorkload() {
    QueueEntry refusedByItsNode =
        new QueueEntry("7", null, "FAILED", "", 1, 0, null, null, "", "", "", "");

    SlurmJobStatus status =
        job().running().listed(1, false, refusedByItsNode).tidied().decide().status();

    assertThat(status.message()).contains("left no record of its end", "(Slurm: FAILED)");
    assertThat(status.exitCode()).isOne();
  }

  @Test
  void anOutageShowsAsAConditionAndDeletionSaysHowToLetGo() {
    SlurmJobStatus status =
        job().running().deleting().with(s -> s.blocker = DOWN).decide().status();

    assertThat(status.conditions())
        .anyMatch(
            c ->
                c.getType().equals("Reachable")
                    && c.getStatus().equals("False")
                    && c.getMessage().equals("No route."));
    assertThat(status.message()).contains("No route.", "remove the finalizer slipway.dev/cancel");
  }

  @ParameterizedTest
  @ValueSource(ints = {-86400, 86400})
  void aClusterClockThatDiffersNeitherHastensNorDelaysTheTimeToLive(int skew) {
    Scene scene = new Scene("ttlSecondsAfterFinished: 60").running();
    scene
        .ended("cause=Succeeded final=yes time=" + Scene.START.plusSeconds(skew).getEpochSecond())
        .stored();
    scene.job.removeFinalizer(SlurmJob.FINALIZER);

    assertThat(scene.decide().again()).isEqualTo(Duration.ofSeconds(60));
  }

  @Test
  void anArrayElementThatIsNeitherListedNorOnRecordHasFailed() {
    Scene scene =
        job()
            .accepted()
            .with(s -> s.start = "7")
            .with(s -> s.indices = "0-9")
            .with(s -> s.results.putAll(Map.of(0, 0, 1, 0, 2, 5)));
    scene.listed(
        1,
        false,
        new QueueEntry("7", "4", "RUNNING", "", 0, 0, null, null, "", "", "", ""),
        new QueueEntry("7", "5-9%1", "PENDING", "", 0, 0, null, null, "", "", "", ""));

    assertThat(scene.decide().status().array())
        .isEqualTo(new SlurmJobStatus.Elements("0-1", "2-3", "4", "5-9"));
  }
}
