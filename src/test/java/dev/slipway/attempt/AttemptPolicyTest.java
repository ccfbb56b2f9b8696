package dev.slipway.attempt;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.slurm.ControllerError;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each row is a {@link Situation}, and the instructions but for what is said in the log. */
class AttemptPolicyTest {
  static String decide(Situation situation, AttemptEvent event) {
    return AttemptPolicy.decide(situation.restart(), situation.history(), event).stream()
        .filter(instruction -> instruction.verb() != Instruction.Verb.SAY)
        .map(instruction -> String.join(" ", instruction.words()))
        .collect(joining("; "));
  }

  private static String atTheEnd(String facts) {
    Situation situation = new Situation(facts);
    return decide(situation, situation.tasksEnd());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                                      | ''
      suspend                                                 | hold; exit 125
      earlier=Requeued,Suspended,Signalled,Cancelled          | ''
      earlier=Suspended suspend                               | hold; exit 125
      earlier=unrecorded                                      | conclude job.0 1 cause=NodeFailure; exit 1
      earlier=unrecorded when=NodeFailure                     | ''
      earlier=Preempted:143 when=Error suspend                | conclude job.0 143 cause=Preempted exitCode=143; exit 143
      earlier=Error:7,Suspended,Error:7 when=Error limit=2    | ''
      earlier=unrecorded,Error:7 when=Error limit=1           | conclude job.1 7 cause=Error exitCode=7; exit 7
      earlier=Error:137                                       | record job.0 cause=Error exitCode=137; exit 137
      earlier=Succeeded:0:final                               | exit 0
      earlier=TimeLimit:0:final when=TimeLimit                | exit 1
      current=Error:9:final                                   | exit 9
      current=unrecorded                                      | requeue; exit 125
      current=Cancelled                                       | cancel; exit 125
      current=Signalled suspend                               | cancel; exit 125
      """)
  void tasksStartOnlyIfTheyAreWantedAndHaveNotRun(String facts, String expected) {
    Situation situation = new Situation(facts);
    assertThat(decide(situation, situation.tasksStart())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                                      | note job.0 cause=Signalled
      log=scancel                                             | note job.0 cause=Cancelled
      log=requeue                                             | note job.0 cause=Requeued
      log=requeue suspend                                     | note job.0 cause=Suspended
      log=limit when=TimeLimit cancel suspend                 | note job.0 cause=Cancelled
      log=limit                                               | note job.0 cause=TimeLimit
      log=limit when=TimeLimit current=Signalled              | note job.0 cause=TimeLimit; requeue
      log=limit when=TimeLimit limit=1 earlier=TimeLimit      | note job.1 cause=TimeLimit
      log=preemption when=Preempted                           | note job.0 cause=Preempted; requeue
      log=node when=NodeFailure                               | note job.0 cause=NodeFailure
      log=requeue warned when=TimeLimit                       | note job.0 cause=TimeLimit
      log=requeue warned when=Error                           | note job.0 cause=Requeued
      """)
  void sigtermIsExplainedAndAnsweredAtOnce(String facts, String expected) {
    Situation situation = new Situation(facts);

    assertThat(
            decide(
                situation, new AttemptEvent.Terminating(situation.has("warned"), situation.log())))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                                      | conclude job.0 0 cause=Succeeded exitCode=0; exit 0
      suspend full                                            | conclude job.0 0 cause=Succeeded exitCode=0; exit 0
      code=137 failure=3                                      | keep_tail r.log; conclude job.0 3 rank=2 log=r.log cause=Error exitCode=3; exit 3
      code=137 failure=137                                    | keep_tail r.log; record job.0 rank=2 log=r.log cause=Error exitCode=137; exit 137
      code=137 awaited array                                  | keep_tail; conclude 4.0 137 cause=Error exitCode=137; exit 137
      code=1                                                  | await_signal
      code=1 awaited full                                     | keep_tail; conclude job.0 1 message=exit code 1; full cause=Error exitCode=1; exit 1
      code=7 awaited when=Error limit=1                       | keep_tail; record job.0 cause=Error exitCode=7; requeue; exit 7
      code=7 awaited when=Error limit=1 earlier=Requeued      | keep_tail; record job.1 cause=Error exitCode=7; requeue; exit 7
      code=7 awaited when=Error limit=1 earlier=Error         | keep_tail; conclude job.1 7 cause=Error exitCode=7; exit 7
      code=7 awaited when=Error cancel                        | keep_tail; record job.0 cause=Error exitCode=7; exit 7
      warned                                                  | conclude job.0 1 cause=TimeLimit exitCode=0; exit 1
      warned when=TimeLimit                                   | record job.0 cause=TimeLimit exitCode=0; requeue; exit 1
      stopped                                                 | await_signal
      stopped awaited                                         | query_preemption
      stopped awaited preempting=false                        | conclude job.0 0 cause=Succeeded exitCode=0; exit 0
      stopped awaited preempting=true                         | conclude job.0 1 cause=Preempted exitCode=0; cancel_if_pending; exit 1
      stopped awaited preempting=true when=Preempted          | record job.0 cause=Preempted exitCode=0; requeue; exit 1
      stopped awaited cancel                                  | conclude job.0 1 cause=Cancelled exitCode=0; cancel; exit 1
      stopped awaited suspend warned                          | record job.0 cause=Suspended exitCode=0; hold; exit 1
      stopped awaited log=scancel                             | record job.0 cause=Cancelled exitCode=0; cancel; exit 1
      stopped awaited log=requeue                             | record job.0 cause=Requeued exitCode=0; exit 1
      code=1 awaited log=step                                 | keep_tail; conclude job.0 1 cause=NodeFailure exitCode=1; cancel_if_pending; exit 1
      code=1 awaited log=unreached                            | keep_tail; conclude job.0 1 node=n2 message=Slurm could not start the tasks on n2: Communication connection failure cause=NodeFailure exitCode=1; cancel_if_pending; exit 1
      code=1 awaited log=revoked began when=NodeFailure       | keep_tail; record job.0 node=n2 message=Slurm could not start the tasks on n2: Job credential revoked cause=NodeFailure exitCode=1; requeue; exit 1
      code=1 awaited log=node when=NodeFailure                | keep_tail; record job.0 dead=n2 node=n2 message=n2 stopped answering cause=NodeFailure exitCode=1; requeue; exit 1
      terminated current=Signalled                            | record job.0 cause=Signalled exitCode=0; exit 1
      terminated current=Suspended suspend                    | record job.0 cause=Suspended exitCode=0; exit 1
      terminated current=Cancelled cancel                     | conclude job.0 1 cause=Cancelled exitCode=0; exit 1
      terminated current=TimeLimit log=requeue when=TimeLimit | record job.0 cause=TimeLimit exitCode=0; exit 1
      terminated log=limit when=TimeLimit                     | record job.0 cause=TimeLimit exitCode=0; requeue; exit 1
      terminated current=TimeLimit log=requeue when=TimeLimit limit=0 | conclude job.0 1 cause=TimeLimit exitCode=0; cancel_if_pending; exit 1
      warned log=requeue when=TimeLimit                       | record job.0 cause=TimeLimit exitCode=0; exit 1
      code=2 awaited when=Error never=2                       | keep_tail; conclude job.0 2 cause=Error exitCode=2; exit 2
      terminated current=Preempted                            | conclude job.0 1 cause=Preempted exitCode=0; cancel_if_pending; exit 1
      """)
  void theTasksEndHasOneCauseAndThatDecidesWhatFollows(String facts, String expected) {
    assertThat(atTheEnd(facts)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      log=away                                                | back_off
      log=pending                                             | withdraw; exit 125
      log=forgotten                                           | withdraw; return_claim 1; exit 125
      log=strangers submission=4                              | withdraw; return_claim 4; exit 125
      """)
  void aRefusedSrunCostsNoAttempt(String facts, String expected) {
    assertThat(atTheEnd("code=1 awaited " + facts)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "log=away began, Error",
    "log=away failure=1, Error",
    "log=away terminated, Signalled",
    "log=retried, Error",
    "log=binding, Error",
    "log=revoked failure=1, Error",
    "log=setup, Error",
    "log=pending began, Error",
    "log=forgotten began, Error",
    "log=forgotten failure=1, Error",
    "log=forgotten array, Error",
    "log=forgotten earlier=Requeued, Error",
    "log=forgotten cancel, Error",
    "log=forgotten submission=5, Error",
    "log=forgotten terminated, Signalled",
    "log=expired, Error"
  })
  void butOneThatMayHaveRunOrIsNotWantedAgainIsRecorded(String facts, String cause) {
    assertThat(atTheEnd("code=1 awaited " + facts))
        .endsWith("cause=" + cause + " exitCode=1; exit 1");
  }

  static Iterable<String> passingErrors() {
    return ControllerError.allPhrases();
  }

  @ParameterizedTest
  @MethodSource("passingErrors")
  void srunIsRetriedForEveryPassingError(String phrase) {
    assertThat(new JobLog("srun: error: " + phrase + "\n").refusal())
        .isEqualTo(JobLog.SrunRefusal.CONTROLLER_AWAY);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                | conclude job.0 125 message=exit code 125; full cause=Error exitCode=125; exit 125
      earlier=Error:7   | withdraw; conclude job.0 7 message=exit code 7; full cause=Error exitCode=7; exit 7
      earlier=Suspended | withdraw; conclude job.0 125 message=exit code 125; full cause=Error exitCode=125; exit 125
      """)
  void anAttemptWithNoSpaceForItsRecordsFailsWhereThereIsSome(String facts, String expected) {
    assertThat(decide(new Situation(facts), new AttemptEvent.NoSpace("full"))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                        | ''
      earlier=unrecorded,Error  | ''
      suspend                   | try_hold
      suspend holdRefused       | ''
      current=Succeeded:0:final | exit 0
      current=Signalled         | conclude job.0 1 cause=NodeFailure; exit 1
      """)
  void aScriptRunsWheneverSlurmRequeuesItButOnceForEachCount(String facts, String expected) {
    Situation situation = new Situation(facts);

    assertThat(decide(situation, new AttemptEvent.ScriptStart(situation.has("holdRefused"))))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      state=RUNNING       | conclude job.0 0 cause=Succeeded exitCode=0; exit 0
      state=COMPLETING    | record job.0 cause=Signalled exitCode=0; exit 0
      code=143 terminated | keep_tail; record job.0 node=n1 cause=Signalled exitCode=143; exit 143
      code=7              | keep_tail; conclude job.0 7 node=n1 cause=Error exitCode=7; exit 7
      code=137            | keep_tail; record job.0 node=n1 cause=Error exitCode=137; exit 137
      code=1 full         | keep_tail; conclude job.0 1 node=n1 message=exit code 1; full cause=Error exitCode=1; exit 1
      """)
  void aScriptsEndIsFinalUnlessSlurmMayKnowBetter(String facts, String expected) {
    Situation situation = new Situation(facts);

    assertThat(decide(situation, situation.scriptEnd())).isEqualTo(expected);
  }
}
