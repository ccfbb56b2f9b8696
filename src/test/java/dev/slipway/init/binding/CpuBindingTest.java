package dev.slipway.init.binding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.init.Machine;
import dev.slipway.init.Step;
import dev.slipway.init.input.Environment;
import dev.slipway.init.topology.CpuList;
import dev.slipway.init.topology.Gpu;
import dev.slipway.init.topology.GpuSearch;
import dev.slipway.init.topology.Gpus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuBindingTest {
  @TempDir Path root;

  private Machine perlmutter() {
    return new Machine(root, 4, 16, 2, false).gpus(Machine.NVIDIA, 3, 2, 1, 0);
  }

  @Test
  void onFrontierEachTaskGetsItsGpusSevenFreeCores() {
    Machine frontier = new Machine(root, 4, 16, 2, false).gpus(Machine.AMD, 3, 3, 1, 1, 0, 0, 2, 2);
    BitSet allowed = frontier.cores(0, 63);
    IntStream.range(0, 8).forEach(i -> allowed.andNot(frontier.cores(8 * i, 8 * i)));
    frontier.allow(allowed);
    int[] first = {48, 56, 16, 24, 0, 8, 32, 40};
    for (int task = 0; task < 8; task++) {
      Machine.Bound bound = frontier.bind(task, 8, "");
      assertThat(bound.cpus()).isEqualTo(frontier.cores(first[task] + 1, first[task] + 7));
      assertThat(bound.variables()).containsEntry("OMP_NUM_THREADS", "7");
      assertThat(bound.warnings()).isEmpty();
    }
  }

  @Test
  void amdsGpusCountAsTheirDriverListsThemWithOneForEachPartition() {
    Machine machine = new Machine(root, 2, 8, 1, false).gpus(Machine.AMD, 0, 1);
    String nodes = "sys/class/kfd/kfd/topology/nodes/";
    machine.write(nodes + "0/properties", "cpu_cores_count 16\nsimd_count 0");
    int[] locations = {0x400, 0x401, 0x200, 0x201};
    for (int i = 0; i < locations.length; i++) {
      machine.write(
          nodes + (i + 1) + "/properties", "simd_count 152\ndomain 0\nlocation_id " + locations[i]);
    }

    for (int task = 0; task < 4; task++) {
      Machine.Bound bound = machine.bind(task, 4, "--gpus 1");
      int firstCore = (8 + 4 * task) % 16;
      assertThat(bound.cpus()).isEqualTo(machine.cores(firstCore, firstCore + 3));
      assertThat(bound.variables()).containsEntry("ROCR_VISIBLE_DEVICES", "" + task);
    }
  }

  @Test
  void onPerlmutterTheOrderIsReversedHoweverTheGpusAreNamed() {
    Machine machine = perlmutter();
    for (int task = 0; task < 4; task++) {
      BitSet near = machine.numaNode(3 - task);
      assertThat(machine.bind(task, 4, "").cpus()).isEqualTo(near);
      assertThat(machine.bind(task, 4, "--gpus 1").cpus()).isEqualTo(near);
      assertThat(
              machine
                  .bind(3 - task, 4, "", "CUDA_VISIBLE_DEVICES=GPU-u3,2,MIG-GPU-u1/1/0,GPU-u0")
                  .cpus())
          .isEqualTo(near);
      assertThat(
              machine
                  .bind(
                      task,
                      4,
                      "",
                      "CUDA_VISIBLE_DEVICES=0",
                      "SLURM_GPUS_PER_TASK=1",
                      "SLURM_STEP_GPUS=" + task)
                  .cpus())
          .isEqualTo(near);
    }
  }

  @Test
  void onADgxEachEvenNumaNodeIsLentToItsOddNeighbour() {
    int[] homes = {3, 3, 1, 1, 7, 7, 5, 5};
    Machine dgx = new Machine(root, 8, 16, 2, false).gpus(Machine.NVIDIA, homes);
    for (int task = 0; task < 8; task++) {
      int first = homes[task] * 16 + task % 2 * 8;
      BitSet expected = dgx.cores(first, first + 7);
      expected.or(dgx.cores(first - 16, first - 9));
      assertThat(dgx.bind(task, 8, "").cpus()).isEqualTo(expected);
    }
  }

  @Test
  void coresAreBorrowedFromWhereTheFirmwareSaysIsNearest() {
    Machine machine = new Machine(root, 4, 2, 1, false).gpus(Machine.NVIDIA, 1, 0);
    machine.write("sys/devices/system/node/node1/distance", "32 10 12 32 40");
    assertThat(machine.bind(0, 2, "").cpus()).isEqualTo(machine.cores(2, 5));
  }

  @Test
  void underDeviceCgroupsTheStepsGpusSayWhereAMaskPoints() {
    Machine machine = perlmutter();
    machine.allow(machine.cores(0, 31));
    assertThat(machine.bind(0, 2, "", "CUDA_VISIBLE_DEVICES=0,1", "SLURM_STEP_GPUS=2,3").cpus())
        .isEqualTo(machine.numaNode(1));
  }

  @Test
  void tasksThatEachSeeAnotherGpuStillDoNotOverlap() {
    Machine machine = perlmutter();
    assertThat(
            machine
                .bind(0, 2, "", "CUDA_VISIBLE_DEVICES=0")
                .cpus()
                .intersects(machine.bind(1, 2, "", "CUDA_VISIBLE_DEVICES=3").cpus()))
        .isFalse();
  }

  @Test
  void withOneGpuEachTasksAreNearItAndDisjointEvenIfAllMasksSayZero() {
    Machine machine = perlmutter();
    for (int task = 0; task < 4; task++) {
      assertThat(machine.bind(task, 4, "", "CUDA_VISIBLE_DEVICES=" + task).cpus())
          .isEqualTo(machine.numaNode(3 - task));
      assertThat(machine.bind(task, 4, "", "CUDA_VISIBLE_DEVICES=0").cpus())
          .isEqualTo(machine.numaNode(3 - task));
    }
  }

  @Test
  void theOneGpuThatNvmlShowsInADeviceCgroupIsFoundOnTheNode() {
    perlmutter();
    Step step = Step.onOneNode(4);
    Environment env = step.environment(0, "CUDA_VISIBLE_DEVICES=0", "SLURM_GPUS_PER_TASK=1");
    List<Gpu> onNode = GpuSearch.find(root.toFile(), env, new ArrayList<>()).all();
    Gpus shown = new Gpus(List.of(onNode.get(2)), true, onNode);
    Claims claims =
        new GpuBinding(Policy.gpus("auto"), step.task(0), env, shown, new ArrayList<>())
            .claims(List.of(0, 1, 2, 3));
    assertThat(claims).isEqualTo(new Claims(onNode.stream().map(Gpu::near).toList(), 2));
  }

  @Test
  void allowedCpusFarFromTheGpuAreKeptWithAWarning() {
    Machine.Bound bound =
        perlmutter().allow(CpuList.parse("", "0-7")).bind(0, 1, "", "CUDA_VISIBLE_DEVICES=0");
    assertThat(CpuList.format(bound.cpus())).isEqualTo("0-7");
    assertThat(bound.warnings()).singleElement().asString().contains("48-63");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # options     | local | variables                                | cpus | threads | warning
      --cpus auto   | 1     | A=                                       | 6-7  | 1 |
      --cpus SKIP   | 1     | A=                                       | 4-11 |   |
      --cpus All    | 1     | OMP_NUM_THREADS=3                        | 4-11 | 8 |
      --cpus 2      | 1     | OMP_NUM_THREADS=3                        | 6-7  | 2 |
      --cpus 3      | 2     | A=                                       | 4,10-11 | 3 | oversubscribes
      --cpus 4:5-7,9 | 1    | A=                                       | 5-7,9 | 4 |
      --cpus 4:5    | 2     | A=                                       | 4    | 1 | oversubscribes
      --cpus auto   | 0     | OMP_NUM_THREADS=3                        | 4-5  |   |
      --cpus auto   | 1     | SLURM_CPU_BIND=quiet,mask_cpu:0xF,0xFF0,0xF000,0xF0000 | 4-11 | 4 |
      --cpus auto   | 1     | SLURM_CPU_BIND=quiet,mask_cpu:0xFF0      | 6-7  | 1 |
      --cpus auto   | 3     | SLURM_CPU_BIND=quiet,mask_cpu:0xF,0xFF0  | 8-11 | 2 |
      --cpus auto   | 1     | SLURM_CPU_BIND=quiet,mask_cpu:1,2,4,8    | 6-7  | 1 |
      --cpus auto   | 1     | SLURM_CPU_BIND=quiet,none                | 6-7  | 1 |
      --cpus auto   | 1     | SLURM_CPU_BIND_TYPE=cores                | 4-11 | 4 |
      """)
  void oneOfFourTasksOnCpus4To11(
      String options, int local, String variable, String cpus, String threads, String warning) {
    Machine machine = new Machine(root, 1, 32, 2, true);
    Machine.Bound bound = machine.allow(machine.cores(2, 5)).bind(local, 4, options, variable);
    assertThat(CpuList.format(bound.cpus())).isEqualTo(cpus);
    assertThat(
            Stream.of("OMP", "MKL", "OPENBLAS")
                .map(pool -> bound.variables().get(pool + "_NUM_THREADS")))
        .containsOnly(threads);
    assertThat(bound.warnings())
        .hasSize(warning == null ? 0 : 1)
        .allMatch(each -> each.contains(warning));
  }

  /** The rules of auto, on generated machines. */
  @Test
  void sharesAreAllowedWholeEqualDisjointNearAndLeaveNothingIdle() {
    Random random = new Random(7);
    for (int round = 0; round < 150; round++) {
      int nodes = 1 + random.nextInt(4);
      int perNode = 1 + random.nextInt(6);
      int[] homes = random.ints(random.nextInt(7), -1, nodes + 1).toArray();
      Machine machine =
          new Machine(
                  root.resolve("m" + round),
                  nodes,
                  perNode,
                  1 << random.nextInt(3),
                  random.nextBoolean())
              .gpus(Machine.NVIDIA, homes);
      BitSet allowed = machine.cores(0, nodes * perNode);
      if (random.nextBoolean()) {
        allowed.stream()
            .skip(1)
            .filter(cpu -> random.nextInt(3) == 0)
            .boxed()
            .toList()
            .forEach(allowed::clear);
      }
      machine.allow(allowed);
      List<BitSet> cores =
          IntStream.range(0, nodes * perNode)
              .mapToObj(core -> both(machine.cores(core, core), allowed))
              .filter(core -> !core.isEmpty())
              .toList();
      int tasks = homes.length > 0 && random.nextBoolean() ? homes.length : 1 + random.nextInt(9);
      List<Machine.Bound> bound =
          IntStream.range(0, tasks).mapToObj(task -> machine.bind(task, tasks, "")).toList();

      int share = Math.max(1, cores.size() / tasks);
      for (Machine.Bound task : bound) {
        BitSet whole = new BitSet();
        List<BitSet> own = cores.stream().filter(task.cpus()::intersects).toList();
        own.forEach(whole::or);
        assertThat(task.cpus()).as("whole allowed cores, round %d", round).isEqualTo(whole);
        assertThat(own).as("equal shares, round %d", round).hasSize(share);
        assertThat(task.warnings().stream().anyMatch(w -> w.startsWith("CPUs are over")))
            .isEqualTo(tasks > cores.size());
      }
      long used =
          cores.stream()
              .filter(core -> bound.stream().anyMatch(task -> task.cpus().intersects(core)))
              .count();
      assertThat(used)
          .as("disjoint and none idle, round %d", round)
          .isEqualTo(Math.min(cores.size(), share * tasks));

      for (int task = 0;
          tasks == homes.length && tasks > 1 && tasks <= cores.size() && task < tasks;
          task++) {
        int home = homes[task];
        long rivals = Arrays.stream(homes).filter(other -> other == home).count();
        long near = cores.stream().filter(machine.numaNode(home)::intersects).count();
        long ownNear =
            cores.stream()
                .filter(both(bound.get(task).cpus(), machine.numaNode(home))::intersects)
                .count();
        assertThat(ownNear)
            .as("its part of the near cores, round %d", round)
            .isGreaterThanOrEqualTo(Math.min(share, near / rivals));
      }
    }
  }

  private static BitSet both(BitSet one, BitSet other) {
    BitSet common = (BitSet) one.clone();
    common.and(other);
    return common;
  }
}
