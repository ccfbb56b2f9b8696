package dev.slipway.attempt;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.slurm.ControllerError;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each row is a {@link Situation}, and the decision but for what is said in the log. */
class AttemptPolicyTest {
  static String decide(Situation situation, AttemptEvent event) {
    AttemptDecision decision =
        AttemptPolicy.decide(situation.restart(), situation.history(), event);
    return Stream.concat(words(decision.effects()), Stream.of(words(decision.next())))
        .collect(joining("; "));
  }

  private static Stream<String> words(List<Effect> effects) {
    return effects.stream()
        .filter(effect -> !(effect instanceof Effect.Say))
        .map(AttemptPolicyTest::words);
  }

  private static String words(Effect effect) {
    if (effect instanceof Effect.End end) {
      Ending ending = end.ending();
      return (end.conclusive() ? "conclude %s %d " : "record %s ")
              .formatted(ending.attempt(), ending.batchCode())
          + String.join(" ", ending.fields());
    }
    return effect instanceof Effect.Publish again
        ? "publish " + again.ending().attempt()
        : spell(effect);
  }

  private static String words(Next next) {
    return next instanceof Next.Ask ask
        ? ("ask " + ask.question().name().toLowerCase(Locale.ROOT) + " " + ask.nodes()).strip()
        : spell(next);
  }

  /** {@code KeepTail[log=r.log]} as {@code keep_tail r.log}. */
  private static String spell(Object value) {
    String[] parts = value.toString().replaceFirst("]$", "").split("\\[", 2);
    String verb = parts[0].replaceAll("(?<=[a-z])(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
    return (verb
            + " "
            + (parts.length == 1 ? "" : parts[1].replaceAll("(, )?\\w+=(null)?", " ").strip()))
        .strip();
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
      ''                                                      | begin 0 0
      suspend                                                 | hold; exit 125
      earlier=Requeued,Suspended,Signalled,Cancelled          | begin 4 0
      earlier=Suspended suspend                               | hold; exit 125
      earlier=unrecorded                                      | conclude job.0 1 cause=NodeFailure; exit 1
      earlier=unrecorded when=NodeFailure                     | supersede job.0; begin 1 15
      earlier=unrecorded when=NodeFailure superseded          | begin 1 15
      earlier=NodeFailure killed when=NodeFailure             | supersede job.0; begin 1 15
      earlier=Suspended ago=11                                | begin 1 4
      earlier=Suspended ago=-99                               | begin 1 15
      earlier=Error:7 ago=1 when=Error                        | begin 1 0
      earlier=Preempted:143 when=Error suspend                | conclude job.0 143 cause=Preempted exitCode=143; exit 143
      earlier=Error:7,Suspended,Error:7 when=Error limit=2    | begin 3 0
      earlier=unrecorded,Error:7 when=Error limit=1           | conclude job.1 7 cause=Error exitCode=7; exit 7
      earlier=Error:137                                       | record job.0 cause=Error exitCode=137; exit 137
      earlier=Succeeded:0:final                               | exit 0
      earlier=TimeLimit:0:final when=TimeLimit                | exit 1
      earlier=Error:9:final array                             | publish 4.0; exit 9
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
      ''                                                      | note_cause Signalled
      log=scancel                                             | note_cause Cancelled
      log=requeue                                             | note_cause Requeued
      log=requeue suspend                                     | note_cause Suspended
      log=limit when=TimeLimit cancel suspend                 | note_cause Cancelled
      log=limit                                               | note_cause TimeLimit
      log=limit when=TimeLimit current=Signalled              | note_cause TimeLimit; requeue
      log=limit when=TimeLimit limit=1 earlier=TimeLimit      | note_cause TimeLimit
      log=preemption when=Preempted                           | note_cause Preempted; requeue
      log=node when=NodeFailure                               | note_cause NodeFailure
      log=requeue warned when=TimeLimit                       | note_cause TimeLimit
      log=requeue warned when=Error                           | note_cause Requeued
      log=limit script                                        | note_cause Signalled
      log=limit when=TimeLimit current=unrecorded superseded  | ''
      """)
  void sigtermIsExplainedAndAnsweredAtOnce(String facts, String expected) {
    Situation situation = new Situation(facts);

    List<Effect> effects =
        AttemptPolicy.onTerm(
            situation.restart(), situation.history(), situation.has("warned"), situation.log());
    assertThat(words(effects).collect(joining("; "))).isEqualTo(expected);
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
      code=1                                                  | ask signal
      code=1 awaited full                                     | keep_tail; conclude job.0 1 message=exit code 1; full cause=Error exitCode=1; exit 1
      code=7 awaited when=Error limit=1                       | keep_tail; record job.0 cause=Error exitCode=7; requeue; exit 7
      code=7 awaited when=Error limit=1 earlier=Requeued      | keep_tail; record job.1 cause=Error exitCode=7; requeue; exit 7
      code=7 awaited when=Error limit=1 earlier=Error         | keep_tail; conclude job.1 7 cause=Error exitCode=7; exit 7
      code=7 awaited when=Error cancel                        | keep_tail; record job.0 cause=Error exitCode=7; exit 7
      warned                                                  | conclude job.0 1 cause=TimeLimit exitCode=0; exit 1
      warned when=TimeLimit                                   | record job.0 cause=TimeLimit exitCode=0; requeue; exit 1
      stopped                                                 | ask signal
      stopped awaited                                         | ask standing
      stopped awaited slurm=RUNNING                           | conclude job.0 0 cause=Succeeded exitCode=0; exit 0
      stopped awaited slurm=PREEMPTED                         | conclude job.0 1 cause=Preempted exitCode=0; cancel_if_pending; exit 1
      stopped awaited slurm=PREEMPTED when=Preempted          | record job.0 cause=Preempted exitCode=0; requeue; exit 1
      stopped awaited slurm=ENDING                            | record job.0 cause=Signalled exitCode=0; exit 1
      stopped awaited slurm=FORGOTTEN                         | record job.0 cause=Signalled exitCode=0; exit 1
      stopped awaited slurm=UNKNOWN                           | record job.0 cause=Signalled exitCode=0; exit 1
      unstarted                                               | ask records
      unstarted awaited                                       | keep_tail; conclude job.0 125 message=the workload never started cause=Error exitCode=125; exit 125
      warned finished when=TimeLimit                          | conclude job.0 0 cause=Succeeded exitCode=0; exit 0
      warned finished failure=3                               | keep_tail r.log; conclude job.0 3 rank=2 log=r.log cause=TimeLimit exitCode=3; exit 3
      warned finished log=requeue when=TimeLimit              | record job.0 cause=TimeLimit exitCode=0; exit 1
      current=NodeFailure:1:final                             | exit 125
      code=1 awaited log=fabric when=NodeFailure              | keep_tail; record job.0 node=n2 message=Slurm could not start the tasks on n2: Error configuring interconnect cause=NodeFailure exitCode=1; requeue; exit 1
      code=1 awaited log=fabric when=NodeFailure cyclic       | keep_tail; record job.0 message=Slurm could not start task 3: Error configuring interconnect cause=NodeFailure exitCode=1; requeue; exit 1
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
      log=away                                                | launch 5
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
    "log=execve, Error",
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

  @ParameterizedTest
  @CsvSource({"earlier=unrecorded, launch 0", "earlier=Succeeded:0:final, withdraw; exit 0"})
  void anAttemptThatHasWaitedForALeaseLaunchesUnlessTheRunHasEndedMeanwhile(
      String facts, String expected) {
    assertThat(decide(new Situation(facts), new AttemptEvent.Waited())).isEqualTo(expected);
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
      ''                                           | begin 0 0
      earlier=unrecorded,Error                     | begin 2 0
      suspend                                      | ask hold
      suspend holdRefused                          | begin 0 0
      current=Succeeded:0:final                    | exit 0
      earlier=Succeeded:0:final                    | exit 0
      earlier=Error:7:final suspend                | exit 7
      current=Signalled                            | conclude job.0 1 cause=NodeFailure; exit 1
      earlier=Preempted when=Preempted             | begin 1 0
      earlier=Preempted when=Error                 | conclude job.0 1 cause=Preempted; exit 1
      earlier=Requeued when=Error                  | begin 1 0
      earlier=Requeued when=                       | conclude job.0 1 cause=Requeued; exit 1
      earlier=unrecorded when=                     | conclude job.0 1 cause=NodeFailure; exit 1
      earlier=Suspended when=                      | begin 1 0
      """)
  void aScriptRunsWheneverSlurmRequeuesItUnlessRestartOrAFinalRecordSaysNo(
      String facts, String expected) {
    Situation situation = new Situation("script " + facts);

    assertThat(decide(situation, new AttemptEvent.ScriptStart(situation.has("holdRefused"))))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                   | ask standing
      slurm=RUNNING                        | conclude job.0 0 cause=Succeeded exitCode=0; exit 0
      slurm=FORGOTTEN log=limit            | conclude job.0 0 cause=Succeeded exitCode=0; exit 0
      slurm=ENDING                         | record job.0 cause=Signalled exitCode=0; exit 0
      slurm=UNKNOWN                        | record job.0 cause=Signalled exitCode=0; exit 0
      slurm=UNKNOWN warned                 | record job.0 cause=Signalled exitCode=0; exit 1
      slurm=PREEMPTED                      | record job.0 cause=Preempted exitCode=0; exit 1
      slurm=RUNNING warned                 | conclude job.0 1 cause=TimeLimit exitCode=0; exit 1
      slurm=RUNNING warned finished        | conclude job.0 0 cause=Succeeded exitCode=0; exit 0
      slurm=RUNNING unstarted              | keep_tail; conclude job.0 125 node=n1 message=the workload never started cause=Error exitCode=125; exit 125
      terminated unstarted                 | keep_tail; record job.0 node=n1 message=the workload never started cause=Signalled exitCode=125; exit 125
      code=143 terminated                  | keep_tail; record job.0 node=n1 cause=Signalled exitCode=143; exit 143
      slurm=RUNNING code=7                 | keep_tail; conclude job.0 7 node=n1 cause=Error exitCode=7; exit 7
      slurm=RUNNING code=137               | keep_tail; record job.0 node=n1 cause=Error exitCode=137; exit 137
      slurm=RUNNING code=1 full            | keep_tail; conclude job.0 1 node=n1 message=exit code 1; full cause=Error exitCode=1; exit 1
      when=Error slurm=RUNNING log=node    | conclude job.0 0 cause=Succeeded exitCode=0; exit 0
      when=Error slurm=RUNNING code=7      | keep_tail; record job.0 node=n1 cause=Error exitCode=7; requeue; exit 7
      when=Error slurm=RUNNING unstarted   | keep_tail; record job.0 node=n1 message=the workload never started cause=Error exitCode=125; requeue; exit 125
      when=Error slurm=UNKNOWN             | record job.0 cause=Signalled exitCode=0; exit 1
      when=Error slurm=ENDING log=requeue  | record job.0 cause=Requeued exitCode=0; exit 1
      when=TimeLimit slurm=RUNNING warned  | record job.0 cause=TimeLimit exitCode=0; requeue; exit 1
      when= slurm=PREEMPTED                | conclude job.0 1 cause=Preempted exitCode=0; cancel_if_pending; exit 1
      """)
  void aScriptsEndIsFinalUnlessSlurmMayKnowBetter(String facts, String expected) {
    Situation situation = new Situation("script " + facts);

    assertThat(decide(situation, situation.scriptEnd())).isEqualTo(expected);
  }
}
