package dev.slipway.attempt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.slurm.HostRanges;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hangs, restarts in place and suspect nodes. Each row is a {@link Situation}. */
class HealingTest {
  private static final String WILLING = "when=Error,Hung,NodeFailure awaited ";

  /** The decision, with a record cut down to its cause and what it says of nodes. */
  private static String atTheEnd(String facts) {
    Situation situation = new Situation(WILLING + facts);
    return AttemptPolicyTest.decide(situation, situation.tasksEnd())
        .replaceAll(
            "keep_tail[^;]*; | job\\.\\d+| (rank|node|log|exitCode|silentSeconds)=[^ ;]+|message=.*?(?=cause=)",
            "")
        .replaceAll(" +(;|$)", "$1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      failure=1                                      | ask survey
      failure=1 survey=n1,n2                         | record inPlace=1 cause=Error; begin 1 0
      hung=WAITING survey=n1,n2                      | record inPlace=1 cause=Hung; begin 1 0
      failure=1 survey=n1,n2 earlier=Error           | record inPlace=1 cause=Error; begin 2 1
      failure=1 survey=n1,n2 earlier=Error,Error,Error | record inPlace=1 cause=Error; begin 4 4
      failure=1 survey=n1,n2 earlier=Error lasted=30 | record inPlace=1 cause=Error; begin 2 0
      failure=1 survey=n1,n2 earlier=Hung limit=1    | conclude 1 cause=Error; exit 1
      failure=2 survey=n1,n2 never=2                 | conclude 2 cause=Error; exit 2
      failure=1 survey=n1,n2:3                       | record cause=Error; requeue; exit 1
      failure=1 survey=                              | record cause=Error; requeue; exit 1
      failure=1 survey=n1                            | record dead=n2 cause=NodeFailure; requeue; exit 1
      failure=1 survey=n1 when=Error                 | conclude 1 dead=n2 cause=NodeFailure; cancel_if_pending; exit 1
      began cutOff code=137 awaited survey=n1,n2     | record inPlace=1 cause=NodeFailure; begin 1 0
      cutOff failure=1 survey=n1,n2                  | record inPlace=1 cause=NodeFailure; begin 1 0
      began cutOff code=137 awaited survey=          | record cause=NodeFailure; requeue; exit 137
      began cutOff code=137 awaited when=Error       | ask survey
      code=1 log=revoked survey=n1,n2 when=NodeFailure | record inPlace=1 cause=NodeFailure; begin 1 0
      code=1 log=unreached survey=n1                 | record dead=n2 cause=NodeFailure; requeue; exit 1
      failure=137 limit=0                            | ask survey
      failure=137 limit=0 survey=n1                  | conclude 137 dead=n2 cause=NodeFailure; cancel_if_pending; exit 137
      began cutOff code=0                            | conclude 0 cause=Succeeded; exit 0
      failure=1 warned when=Error,TimeLimit          | record cause=TimeLimit; requeue; exit 1
      stopped slurm=PREEMPTED when=Preempted         | record cause=Preempted; requeue; exit 1
      failure=1 suspend                              | record cause=Error; requeue; exit 1
      failure=137 log=oom survey=n1,n2               | record inPlace=1 cause=OutOfMemory; begin 1 0
      failure=137 log=oom survey=                    | record cause=OutOfMemory; requeue; exit 137
      failure=137 log=oldOom when=TimeLimit survey=n1,n2 | conclude 137 cause=OutOfMemory; exit 137
      failure=1 cancel                               | record cause=Error; exit 1
      failure=1 current=unrecorded superseded        | exit 125
      code=1 log=forgotten earlier=Error:9           | withdraw; exit 125
      code=125 checks=n1,n2:127                      | conclude 127 cause=Error; exit 127
      """)
  void anAllocationIsKeptOnlyAfterAFailureThatLeavesItWhole(String facts, String expected) {
    assertThat(atTheEnd("inPlace " + facts)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      failure=1 on=n2 survey=n1,n2,n3                     | record inPlace=1 cause=Error; begin 1 0 n[1-2]
      failure=1 on=n2 survey=n1,n2                        | record inPlace=1 cause=Error; begin 1 0 n[1-2]
      failure=1 on=n1 survey=n1,n3                        | record dead=n2 inPlace=1 cause=NodeFailure; begin 1 15 n[1,3] n2
      failure=1 on=n1 survey=n1,n3 surveyed=11            | record dead=n2 inPlace=1 cause=NodeFailure; begin 1 5 n[1,3] n2
      code=125 checks=n1:1,n2 survey=n1,n2,n3             | record unfit=n1 inPlace=1 cause=NodeFailure; begin 1 0 n[2-3] n1
      failure=1 on=n2 survey=n1,n2,n3 earlier=Error:1@n2  | record inPlace=1 cause=Error; begin 2 1 n[1,3] n2
      failure=1 on=n2 survey=n1,n2 earlier=Error:1@n2     | record inPlace=1 cause=Error; begin 2 1 n[1-2]
      failure=1 on=n2 survey=n1,n2 earlier=Error:1@n2 exclude                  | ask exclusion n2
      failure=1 on=n2 survey=n1,n2 earlier=Error:1@n2 exclude excludable=true  | record excluded=n2 cause=Error; requeue; exclude n2; exit 1
      failure=1 on=n2 survey=n1,n2 earlier=Error:1@n2 exclude excludable=false | record inPlace=1 cause=Error; begin 2 1 n[1-2]
      code=125 checks=n1:1,n2:1 survey=n1,n2,n3 exclude excludable=false       | record unfit=n[1-2] cause=NodeFailure; requeue; exit 125
      """)
  void aDeadOrSuspectNodeGivesWayToASpareOrElseToARequeue(String facts, String expected) {
    assertThat(atTheEnd("inPlace nodes=n[1-3] spares=1 " + facts)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      earlier=Error:1@n1                                   | ''
      earlier=Error:1@n1,Error:1@n1                        | n1
      earlier=Error:1@n1,Hung@n1                           | n1
      earlier=Error:1@n1,Error:1@n2,Error:1@n1             | ''
      earlier=Error:7@n1,Error:7@n2,Error:7@n2             | ''
      earlier=Error:1@n1,Error:7@n2,Error:7@n2             | n2
      earlier=Error:7@n1,Error:7@n2,Error:7@n2,Error:7@n2  | n2
      earlier=Error:1@n1,TimeLimit,Error:1@n1              | ''
      earlier=Error:1@n1,Error:1@n1,Error:1@n2             | n1
      earlier=Error:1@n1,Error:1@n1,Error:1@n2,Error:1@n2  | ''
      earlier=Error:1@n1,Error:1@n1,Error:7@n2,Error:7@n2  | n[1-2]
      earlier=unrecorded@n4,unfit@n1,unfit@n2              | n[1-2,4]
      earlier=unfit@n1,unfit@n1,unfit@n1                   | n1
      earlier=unrecorded@n4,unfit@n1,unfit@n2,unfit@n3     | n4
      """)
  void aNodeIsSuspectUnlessTheFailureFollowsTheJob(String facts, String expected) {
    assertThat(HostRanges.of(Suspects.after(new Situation(facts).history().earlier())))
        .isEqualTo(expected);
  }

  @Test
  void slurmIsToldWhenANodeIsNoLongerSuspect() {
    assertThat(
            atTheEnd(
                "failure=1 on=n2 exclude excludable=true earlier=Error:1@n1,Error:1@n1,Error:1@n2"))
        .isEqualTo("record excluded= cause=Error; requeue; exclude; exit 1");
    assertThat(atTheEnd("failure=7 on=n2 exclude limit=3 earlier=Error:7@n1,Error:7@n1,Error:7@n2"))
        .isEqualTo("conclude 7 excluded= cause=Error; exit 7");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      earlier=Error,Error                                  | begin 2 0
      nodes=n[1-3] spares=1                                | begin 0 0 n[1-2]
      nodes=n[1-3] spares=1 inPlace earlier=unrecorded@n1  | supersede job.0; begin 1 15 n[2-3] n1
      earlier=unrecorded@n1 exclude                        | ask exclusion n1
      earlier=unrecorded@n1 exclude excludable=true        | supersede job.0; requeue; exclude n1; exit 125
      earlier=unrecorded@n1 exclude excludable=false       | supersede job.0; begin 1 15
      earlier=unrecorded@n1 exclude superseded             | begin 1 15
      earlier=unrecorded@n3 exclude                        | supersede job.0; begin 1 15  n3
      earlier=Error:2 never=2                              | conclude job.0 2 cause=Error exitCode=2; exit 2
      """)
  void aStartTakesItsNumberAndItsNodesFromTheRecords(String facts, String expected) {
    Situation situation = new Situation(WILLING + facts);
    assertThat(AttemptPolicyTest.decide(situation, situation.tasksStart()).strip())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      WAITING,WAITING       | log=r0 message=no progress for 9 s
      WAITING,ENDED         | rank=1 node=n2 log=r1 message=no progress for 9 s; rank 1 on n2 has ended
      ENDED,ENDED,STOPPED   | rank=2 node=n3 log=r2 message=no progress for 9 s; rank 2 on n3 is stopped; ranks 0, 1 have ended
      """)
  void aHangNamesTheRanksThatStandOut(String states, String fields) {
    Situation situation = new Situation("hung=" + states);
    assertThat(AttemptPolicyTest.decide(situation, situation.tasksEnd()))
        .endsWith("conclude job.0 1 silentSeconds=9 " + fields + " cause=Hung; exit 1");
  }
}
