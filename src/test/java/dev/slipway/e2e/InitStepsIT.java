package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.init.Machine;
import dev.slipway.slurm.HostList;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The init by itself under the real srun, and against the real scontrol and hwloc. */
@SlurmSensitive
class InitStepsIT {
  /** Rank 0 listens, and the others prove the address by calling it. */
  private static final String TASK =
      """
      import os, socket, time
      e = os.environ
      if e["RANK"] == "0":
          server = socket.create_server(("", int(e["MASTER_PORT"])))
          for _ in range(int(e["WORLD_SIZE"]) - 1): server.accept()
      else:
          for _ in range(300):
              if socket.socket().connect_ex((e["MASTER_ADDR"], int(e["MASTER_PORT"]))) == 0: break
              time.sleep(0.1)
          else: raise SystemExit("no coordinator")
      print("{RANK}:{NODE_RANK}.{LOCAL_RANK}/{LOCAL_WORLD_SIZE}".format(**e))
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # command, with T for the task                 | rank:node.local rank/tasks on the node
      srun -N2 --ntasks-per-node=2 -m cyclic T       | 0:0.0/2 1:1.0/2 2:0.1/2 3:1.1/2
      srun -N2 -n3 -m block T                        | 0:0.0/2 1:0.1/2 2:1.0/1
      srun -n4 -m arbitrary -w node3,node1,node3,node2 T | 0:0.0/2 1:2.0/1 2:0.1/2 3:1.0/1
      salloc -N3 -n3 srun -N2 -n2 --relative=1 T     | 0:0.0/1 1:1.0/1
      salloc -N2 -n3 srun -N1 -n2 T : -N1 -n1 T      | 0:0.0/2 1:0.1/2 2:1.0/1
      srun -w node1 -n2 T : -w node2 -n1 T           | 0:0.0/2 1:0.1/2 2:1.0/1
      """)
  void everyLayoutGivesTheRightRanksAndACoordinatorThatAnswers(String command, String ranks) {
    List<String> task = List.of(Sandbox.INIT, "--timeout", "60", "--", "python3", "-c", TASK);
    String[] words =
        Stream.of(command.split(" "))
            .flatMap(word -> word.equals("T") ? task.stream() : Stream.of(word))
            .toArray(String[]::new);
    assertThat(Sandbox.login(words).ok().lines()).containsExactlyInAnyOrder(ranks.split(" "));
  }

  @Test
  void theCoordinatorIsOnTheInterfaceThatWasNamed() {
    String output =
        Sandbox.login(
                "srun",
                "-w",
                "node2,node3",
                Sandbox.INIT,
                "--interface",
                "eth0",
                "--rendezvous",
                "meeting",
                "--",
                "sh",
                "-c",
                "echo $MASTER_ADDR $GLOO_SOCKET_IFNAME")
            .ok();
    assertThat(output.lines()).containsExactly("10.77.0.12 eth0", "10.77.0.12 eth0");
  }

  @Test
  void ranksAndTheirSupervisorsMeetOverIpv6() {
    String script =
        """
    export SLURM_JOB_ID=$$ SLURM_STEP_NODELIST=::1,::1 MASTER_ADDR=::1 SLURM_LOCALID=0
    export SLURM_STEP_NUM_TASKS=2 SLURM_STEP_TASKS_PER_NODE=1,1
    echo '{"completesWith": "all", "roles": [{"name": "all", "placement": "Rest",
           "command": ["printenv", "JAX_COORDINATOR_ADDRESS"]}]}' >ipv6.json
    SLURM_PROCID=1 SLURM_NODEID=1 "$0" --timeout 30 --launch ipv6.json &
    SLURM_PROCID=0 SLURM_NODEID=0 "$0" --timeout 30 --launch ipv6.json && wait $!
    """;
    assertThat(Sandbox.login("sh", "-c", script, Sandbox.INIT).ok()).matches("(\\[::1]:\\d+)\n\\1");
  }

  @Test
  void hostListsMeanWhatTheyMeanToScontrol() {
    Random random = new Random(11);
    List<String> lists =
        Stream.generate(() -> several(random, ",", () -> host(random))).limit(300).toList();
    String script = "while read -r list; do echo $(scontrol show hostnames \"$list\"); done";
    assertThat(
            Sandbox.loginWithInput("usera", String.join("\n", lists) + "\n", "sh", "-c", script)
                .ok()
                .lines())
        .containsExactlyElementsOf(
            lists.stream().map(list -> String.join(" ", HostList.parse(list))).toList());
  }

  private static String several(Random random, String between, Supplier<String> part) {
    return Stream.generate(part).limit(1 + random.nextInt(3)).collect(Collectors.joining(between));
  }

  /** Text after the last bracket is left out, since Slurm takes it only from 23.11. */
  private static String host(Random random) {
    List<String> texts = List.of("k", "rack-", "n0", "a1b", "x.y_");
    Supplier<String> text = () -> texts.get(random.nextInt(texts.size()));
    return random.nextInt(4) == 0
        ? text.get() + random.nextInt(20)
        : several(
            random, "", () -> text.get() + "[" + several(random, ",", () -> range(random)) + "]");
  }

  private static String range(Random random) {
    int low = List.of(0, 8, 98, 998).get(random.nextInt(4)) + random.nextInt(3);
    return "0".repeat(random.nextInt(3))
        + low
        + (random.nextBoolean() ? "" : "-" + (low + random.nextInt(3)));
  }

  /** hwloc reads the same made-up /sys, and says which cores and NUMA nodes each share covers. */
  @ParameterizedTest
  @CsvSource({"4, 4, 2, false, 4", "2, 6, 2, true, 4", "2, 3, 4, true, 2", "3, 2, 1, false, 6"})
  void hwlocAgreesThatSharesAreWholeCoresOnTheirGpusNumaNode(
      int nodes, int perNode, int threads, boolean sideBySide, int tasks, @TempDir Path root) {
    int[] homes = IntStream.range(0, tasks).map(task -> nodes - 1 - task % nodes).toArray();
    Machine machine =
        new Machine(root, nodes, perNode, threads, sideBySide).gpus(Machine.NVIDIA, homes);
    String script =
        """
        export HWLOC_FSROOT=$0 HWLOC_COMPONENTS=linux,stop
        for cpus; do
          set=$(hwloc-calc --physical-input $(echo "$cpus" | sed 's/[0-9][0-9]*/pu:&/g'))
          cores=$(hwloc-calc --intersect core "$set")
          whole=$(hwloc-calc $(echo "$cores" | sed 's/[0-9][0-9]*/core:&/g; s/,/ /g'))
          [ "$whole" = "$set" ] || echo "not whole cores"
          echo "$(hwloc-calc --number-of core "$set") on $(hwloc-calc --physical-output --intersect numanode "$set")"
        done
        """;
    Stream<String> shares =
        IntStream.range(0, tasks)
            .mapToObj(
                task -> machine.bind(task, tasks, "").cpus().toString().replaceAll("[{},]", ""));
    assertThat(
            Sandbox.run(
                    Stream.concat(Stream.of("sh", "-ec", script, root.toString()), shares)
                        .toArray(String[]::new))
                .ok()
                .lines())
        .containsExactlyElementsOf(
            Arrays.stream(homes)
                .mapToObj(home -> nodes * perNode / tasks + " on " + home)
                .toList());
  }
}
