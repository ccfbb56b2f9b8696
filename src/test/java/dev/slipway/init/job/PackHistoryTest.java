package dev.slipway.init.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.attempt.Backlog;
import dev.slipway.attempt.Cause;
import dev.slipway.run.Tally;
import dev.slipway.run.pack.ElementEnd;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The real job's program and workers of a packed array, through seeded random histories. */
class PackHistoryTest {
  private static final int MOST_STEPS = 20_000;
  private static final int MOST_RESTARTS = Backlog.MOST_FRUITLESS - 2;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("histories", 25));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void withKillsEachElementRunsOnceOrIsReportedWithTheKill(long seed) {
    ModelPack pack = new ModelPack(seed, "");
    play(pack, () -> harm(pack));

    Map<Integer, ElementEnd> ends = pack.ends();
    assertThat(IntStream.of(pack.starts).max().orElseThrow()).isOne();
    assertThat(pack.tally().ended()).as(pack::toString).isEqualTo(ModelPack.ELEMENTS);
    assertThat(ends).hasSize(ModelPack.ELEMENTS);
    ends.forEach(
        (index, end) -> {
          if (end.cause() == Cause.Succeeded) {
            assertThat(pack.completions[index]).isOne();
          } else {
            assertThat(end.cause()).isIn(Cause.NodeFailure, Cause.Preempted);
          }
        });
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void withRestartAllSucceedThroughKillsAndErrors(long seed) {
    ModelPack pack = new ModelPack(seed, "\"NodeFailure\", \"Preempted\", \"Error\"");
    pack.failing = (index, attempt) -> attempt < index % 3;
    play(pack, () -> harm(pack));

    assertThat(pack.tally().succeeded().count()).as(pack::toString).isEqualTo(ModelPack.ELEMENTS);
    assertThat(pack.completions).doesNotContain(0);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void renewalsAloneStopNoElement(long seed) {
    ModelPack pack = new ModelPack(seed, "");
    play(pack, () -> {});

    assertThat(pack.starts).containsOnly(1);
    assertThat(pack.tally().succeeded()).isEqualTo(new Tally.Part(ModelPack.ELEMENTS, "0-119"));
  }

  @Test
  void anArrayWhoseEveryElementFailsAtOnceComesToAnEnd() {
    ModelPack pack = new ModelPack(1, "");
    pack.failing = (index, attempt) -> true;
    play(pack, () -> {});

    assertThat(pack.starts).containsOnly(1);
    assertThat(pack.tally().failed().count()).isEqualTo(ModelPack.ELEMENTS);
  }

  @Test
  void anAllocationThatNeverGetsToAnElementGivesUp() {
    ModelPack pack = new ModelPack(1, "");
    play(pack, () -> pack.live.forEach(start -> start.terminate("TIME LIMIT")));

    assertThat(pack.starts).containsOnly(0);
    assertThat(pack.slurm.rows).allMatch(row -> row.restarts <= Backlog.MOST_FRUITLESS + 1);
  }

  private static void play(ModelPack pack, Runnable harm) {
    for (int step = 0; !pack.isOver(); step++) {
      assertThat(step).as("steps, with the tally %s", pack.tally()).isLessThan(MOST_STEPS);
      harm.run();
      pack.advance();
    }
    // Those that were cut off wake up, and must find that they have lost their elements.
    for (ModelWorker worker : pack.frozen) {
      worker.program.advance(1000);
      worker.program.kill();
    }
  }

  private static void harm(ModelPack pack) {
    if (pack.live.isEmpty() || pack.now > 1_090_000 || pack.random.nextInt(60) != 0) {
      return;
    }
    ModelAllocation start = pack.live.get(pack.random.nextInt(pack.live.size()));
    // An allocation that is never left to work gives up, which another test shows.
    boolean spared = pack.slurm.rows.stream().anyMatch(row -> row.restarts >= MOST_RESTARTS);
    int kind = spared ? 2 + pack.random.nextInt(2) : pack.random.nextInt(4);
    if (kind == 0) {
      start.program.kill();
    } else if (kind == 1) {
      start.terminate("PREEMPTION");
    } else if (!start.workers.isEmpty()) {
      ModelWorker worker = start.workers.get(pack.random.nextInt(2));
      if (kind == 2) {
        worker.program.kill();
      } else if (!worker.frozen) {
        worker.frozen = true;
        worker.loseElements();
        pack.frozen.add(worker);
      }
    }
  }
}
