package dev.slipway.init.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.attempt.Effect;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the job's program relies on, of the real Slurm and of the fake. */
public interface SlurmContract {
  /** For a job of the run that runs on two nodes, with or without a step of tasks. */
  Slurm running(boolean withTasks);

  /** For a running job whose id is now that of another run's. */
  Slurm replaced();

  Slurm forgotten();

  Slurm withoutController();

  private static Slurm.Listed listed(Slurm slurm) {
    return ((SlurmAnswer.Yes<Slurm.Listed>) slurm.look()).value();
  }

  @Test
  default void aRunningJobIsListedVisitedAndSignalledButKeepsItsNodes() {
    Slurm slurm = running(true);
    List<String> nodes = listed(slurm).nodes();
    assertThat(listed(slurm)).isEqualTo(new Slurm.Listed("RUNNING", 0, false, nodes));
    assertThat(nodes).hasSize(2);
    List<String> command = List.of("sh", "-c", "echo $SLURMD_NODENAME=0");
    List<List<String>> groups = List.of(nodes.subList(0, 1), nodes.subList(1, 2));
    assertThat(slurm.visit(command, groups, 120))
        .isEqualTo(
            new SlurmAnswer.Yes<>(new Slurm.Visited(Map.of(nodes.get(0), 0, nodes.get(1), 0), "")));
    assertThat(slurm.signalTasks("USR1")).isInstanceOf(SlurmAnswer.Yes.class);
    assertThat(slurm.secondsLeft()).isNotInstanceOf(SlurmAnswer.Unknown.class);
    assertThat(slurm.exclude("node4")).isInstanceOf(SlurmAnswer.No.class);
    assertThat(slurm.couldRunWithout("node4")).isInstanceOf(SlurmAnswer.Yes.class);
    assertThat(slurm.couldRunWithout("node[1-3]")).isInstanceOf(SlurmAnswer.No.class);
    assertThat(slurm.control(Effect.Control.CANCEL_IF_PENDING))
        .isNotInstanceOf(SlurmAnswer.Unknown.class);
    assertThat(listed(slurm).state()).isEqualTo("RUNNING");
    assertThat(slurm.control(Effect.Control.CANCEL)).isInstanceOf(SlurmAnswer.Yes.class);
    assertThat(listed(slurm).state()).isNotEqualTo("RUNNING");
  }

  @Test
  default void aRequeueRaisesTheCountAndLetsNodesBeExcluded() {
    Slurm slurm = running(false);
    assertThat(slurm.signalTasks("USR1")).isInstanceOf(SlurmAnswer.No.class);
    assertThat(slurm.control(Effect.Control.HOLD)).isInstanceOf(SlurmAnswer.Yes.class);
    assertThat(listed(slurm).restarts()).isOne();
    assertThat(listed(slurm).state()).isNotEqualTo("RUNNING");
    assertThat(slurm.exclude("node4")).isInstanceOf(SlurmAnswer.Yes.class);
    assertThat(slurm.control(Effect.Control.CANCEL_IF_PENDING)).isInstanceOf(SlurmAnswer.Yes.class);
  }

  @Test
  default void aJobThatIsGoneOrAnothersIsNo() {
    assertThat(forgotten().look()).isInstanceOf(SlurmAnswer.No.class);
    assertThat(forgotten().control(Effect.Control.REQUEUE)).isInstanceOf(SlurmAnswer.No.class);
    assertThat(replaced().look()).isInstanceOf(SlurmAnswer.No.class);
  }

  @Test
  default void withoutTheControllerNothingIsKnown() {
    Slurm slurm = withoutController();
    assertThat(
            List.of(
                slurm.look(),
                slurm.secondsLeft(),
                slurm.control(Effect.Control.REQUEUE),
                slurm.exclude("node4"),
                slurm.couldRunWithout("node4"),
                slurm.signalTasks("USR1"),
                slurm.visit(List.of("true"), List.of(List.of("node1")), 120)))
        .allMatch(answer -> answer instanceof SlurmAnswer.Unknown<?> unknown && unknown.passing());
  }
}
