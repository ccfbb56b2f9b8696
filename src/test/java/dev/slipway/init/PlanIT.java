package dev.slipway.init;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.slipway.init.posix.Nvml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ranks and variables from each source, and bad input, through the built program. */
class PlanIT {
  private static final Step STEP = new Step("k[1-2]", 0, 0, 0, 0, 0, 1, 1, 1);

  @RegisterExtension final Processes processes = new Processes();

  private JsonNode plan(Map<String, String> env, String options) throws IOException {
    return new ObjectMapper().readTree(processes.init(env, "plan " + options).ok());
  }

  private List<String> variables(Map<String, String> env, String options) throws IOException {
    return plan(env, options)
        .get("env")
        .propertyStream()
        .map(each -> each.getKey() + "=" + each.getValue().asText())
        .toList();
  }

  @Test
  void thePlanHoldsEveryVariableOfEveryFramework() throws IOException {
    new Machine(processes.path("m"), 2, 3, 1, false);
    JsonNode plan =
        plan(
            STEP.variables(6, "CUDA_VISIBLE_DEVICES=4,5,6", "TORCHELASTIC_USE_AGENT_STORE=True"),
            "--sysroot m --port 29500 --host-suffix -ib");
    assertThat(plan)
        .isEqualTo(
            new ObjectMapper()
                .readTree(
                    """
        {"env": {"RANK": "6", "WORLD_SIZE": "8", "LOCAL_RANK": "1", "LOCAL_WORLD_SIZE": "3",
                 "GROUP_RANK": "1", "GROUP_WORLD_SIZE": "2", "NODE_RANK": "1",
                 "MASTER_ADDR": "k1-ib", "MASTER_PORT": "29500",
                 "JAX_COORDINATOR_ADDRESS": "k1-ib:29500", "JAX_LOCAL_DEVICE_IDS": "1",
                 "CROSS_RANK": "1", "CROSS_SIZE": "2", "LOCAL_SIZE": "3",
                 "PET_NNODES": "2", "PET_NODE_RANK": "1", "PET_MASTER_ADDR": "k1-ib",
                 "PET_MASTER_PORT": "29500", "SLIPWAY_LOCAL_RANK": "1", "SLIPWAY_DEVICE": "1",
                 "OMP_NUM_THREADS": "2", "MKL_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "2"},
         "unset": ["TORCHELASTIC_USE_AGENT_STORE"], "cpus": [3, 4], "gpus": ["5"], "warnings": []}
        """));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      SLURM_NTASKS_PER_NODE=2 SLURM_NTASKS=4 SLURM_NODELIST=k[1-4] SLURM_STEP_NODELIST=k3 | | WORLD_SIZE=1 LOCAL_WORLD_SIZE=1 MASTER_ADDR=k3
      SLURM_STEP_NODELIST=k[1-2] SLURM_STEP_NUM_NODES=2 SLURM_STEP_NUM_TASKS=4 SLURM_STEP_TASKS_PER_NODE=2(x2) SLURM_PROCID=1 SLURM_NODEID=1 | | GROUP_RANK=1 LOCAL_RANK=0
      SLURM_STEP_NODELIST=k[1-1000000] SLURM_STEP_NUM_NODES SLURM_STEP_NUM_TASKS=1000000 SLURM_STEP_TASKS_PER_NODE=1(x1000000) | | MASTER_ADDR=k1
      MASTER_ADDR=2001:db8::55 MASTER_PORT=1234 | | MASTER_ADDR=2001:db8::55 JAX_COORDINATOR_ADDRESS=[2001:db8::55]:1234
      MASTER_ADDR= MASTER_PORT=1234 | --port 80+ | MASTER_ADDR=localhost MASTER_PORT=80
      SLURM_JOB_ID=4099 | --port JAX | MASTER_PORT=61443
      NCCL_SOCKET_IFNAME=x | --interface ib0 | GLOO_SOCKET_IFNAME=ib0
      A= | --local-id 2 --local-size=3 | RANK=2 LOCAL_RANK=2 WORLD_SIZE=3 MASTER_ADDR=127.0.0.1
      OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=8 OMPI_COMM_WORLD_LOCAL_RANK=1 OMPI_COMM_WORLD_LOCAL_SIZE=2 MASTER_ADDR=h | | RANK=5 WORLD_SIZE=8 LOCAL_RANK=1 NODE_RANK=2 GROUP_WORLD_SIZE=4
      OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=8 OMPI_COMM_WORLD_LOCAL_RANK=1 OMPI_COMM_WORLD_LOCAL_SIZE=2 MASTER_ADDR=h OMPI_MCA_rmaps_base_mapping_policy=node | | NODE_RANK=1
      OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=3 OMPI_COMM_WORLD_LOCAL_RANK=2 OMPI_COMM_WORLD_LOCAL_SIZE=3 | | RANK=1 LOCAL_RANK=2 NODE_RANK=0
      SLURM_STEP_NODELIST SLURM_STEP_NUM_TASKS JOB_COMPLETION_INDEX=2 WORLD_SIZE=3 HOSTNAME=train-2 | --host-suffix .svc | RANK=2 NODE_RANK=2 LOCAL_RANK=0 MASTER_ADDR=train-0.svc
      """)
  void aSourceGivesTheRightPlace(String changes, String options, String expected)
      throws IOException {
    assertThat(
            variables(
                Step.onOneNode(1).variables(0, changes.split(" ")), options == null ? "" : options))
        .contains(expected.split(" "));
  }

  @Test
  void aBatchScriptIsAWorldOfOneAndIsToldThatSrunIsMissing() throws IOException {
    JsonNode plan = plan(Map.of("SLURM_JOB_ID", "7", "SLURM_NNODES", "2", "SLURM_PROCID", "0"), "");
    assertThat(plan.at("/env/WORLD_SIZE").asText()).isEqualTo("1");
    assertThat(plan.at("/warnings/0").asText()).contains("srun is missing");
  }

  @Test
  void jobsStepsAndAttemptsHaveDifferentPortsOutsideTheEphemeralRange() throws IOException {
    Machine machine = new Machine(processes.path("m"), 1, 1, 1, false);
    for (int lowest : List.of(32768, 9000)) {
      machine.write("proc/sys/net/ipv4/ip_local_port_range", lowest + "\t60999");
      List<Integer> ports = new ArrayList<>();
      for (String change :
          List.of("A=", "SLURM_JOB_ID=8", "SLURM_STEP_ID=1", "SLURM_RESTART_COUNT=1")) {
        ports.add(
            plan(STEP.variables(0, "SLURM_JOB_ID=7", change), "--sysroot m")
                .at("/env/MASTER_PORT")
                .asInt());
      }
      assertThat(ports).doesNotHaveDuplicates().allMatch(port -> port >= 1024 && port < lowest);
    }
  }

  @Test
  void tfConfigListsEveryTaskAndIsSetOnlyOnRequest() throws IOException {
    assertThat(variables(new Step("k[1-2]", 0, 1, 0).variables(1), "--tf-config --port 5000"))
        .contains(
            "TF_CONFIG={\"cluster\":{\"worker\":[\"k1:5000\",\"k1:5001\",\"k2:5000\"]},\"task\":{\"type\":\"worker\",\"index\":2}}");
  }

  @Test
  void hostsPrintsEveryNameAndStopsQuietlyWhenNobodyReads() {
    assertThat(processes.init(Map.of(), "hosts k[1-1000000]").ok())
        .hasLineCount(1_000_000)
        .endsWith("\nk1000000");
    Processes.Running head =
        processes.run("sh", "-c", "\"$0\" hosts 'k[1-999999]' | head -1", Processes.INIT);
    assertThat(head.ok() + head.err()).isEqualTo("k1");
  }

  @Test
  void gpusComeFromNvmlWhereItsLibraryIsAndFromSysfsWhereItFails() throws IOException {
    String source = Path.of("src/test/c/nvml.c").toAbsolutePath().toString();
    Map<String, String> env = Map.of("LD_LIBRARY_PATH", "/nowhere:" + processes.path(""));
    processes.run("gcc", "-DCHATTY", "-shared", "-fPIC", "-o", "libnvidia-ml.so.1", source).ok();
    assertThat(plan(env, "").get("gpus")).hasToString("[\"0\",\"1\"]");
    processes.run("gcc", "-shared", "-fPIC", "-o", "quiet.so", source).ok();
    assertThat(Nvml.devices(processes.path("quiet.so").toString()))
        .containsExactly(
            new Nvml.Device("0000:0A:00.0", "GPU-aaaa", List.of()),
            new Nvml.Device("0000:C1:00.0", "GPU-cccc", List.of("MIG-1111")));

    Files.delete(processes.path("libnvidia-ml.so.1"));
    processes.run("gcc", "-DBROKEN", "-shared", "-fPIC", "-o", "libnvidia-ml.so.1", source).ok();
    assertThat(plan(env, "").get("gpus")).isEqualTo(plan(Map.of(), "--sysroot /").get("gpus"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      SLURM_PROCID                     | -- true | SLURM_PROCID is not set
      SLURM_PROCID=8                   | -- true | SLURM_PROCID "8"
      SLURM_PROCID=-1                  | -- true | SLURM_PROCID "-1"
      SLURM_LOCALID=5                  | -- true | SLURM_LOCALID "5"
      SLURM_NODEID=two                 | -- true | SLURM_NODEID "two"
      SLURM_STEP_NUM_NODES=3           | -- true | SLURM_STEP_NUM_NODES "3"
      SLURM_STEP_NUM_TASKS=9           | -- true | SLURM_STEP_NUM_TASKS "9"
      SLURM_STEP_TASKS_PER_NODE=4(x    | -- true | SLURM_STEP_TASKS_PER_NODE "4(x"
      SLURM_STEP_TASKS_PER_NODE=2(x4)  | -- true | SLURM_STEP_TASKS_PER_NODE "2(x4)"
      SLURM_STEP_NODELIST              | -- true | SLURM_STEP_NODELIST is not set
      SLURM_STEP_NODELIST=k[3-1]       | -- true | SLURM_STEP_NODELIST: node list "k[3-1]"
      SLURM_JOB_ID=x                   | -- true | SLURM_JOB_ID "x"
      MASTER_PORT=70000                | -- true | MASTER_PORT "70000"
      MASTER_ADDR=host:80              | -- true | MASTER_ADDR "host:80"
      CUDA_VISIBLE_DEVICES=0,,1        | -- true | CUDA_VISIBLE_DEVICES "0,,1"
      OMPI_COMM_WORLD_RANK=0           | -- true | OMPI_COMM_WORLD_SIZE is not set
      CUDA_VISIBLE_DEVICES=0           | --gpus 2 -- true | --gpus "2": the task has only 1
      A= | --cpus 0 -- true            | --cpus "0"
      A= | --cpus 99999 -- true        | --cpus "99999"
      A= | --cpus 0:3-1 -- true        | --cpus "0:3-1"
      A= | --cpus 60000-60001 -- true  | --cpus "60000-60001"
      A= | --gpus -1 -- true           | --gpus "-1"
      A= | --port 0 -- true            | --port "0"
      A= | --timeout soon -- true      | --timeout "soon"
      A= | --local-rank gpu -- true    | --local-rank "gpu"
      A= | --local-id 1 -- true        | --local-id "1"
      A= | --local-id 2 --local-size 2 -- true | --local-id "2"
      A= | --interface nope0 -- true   | --interface "nope0"
      A= | --interface lo -- true      | loopback
      A= | --sysroot /nowhere -- true  | --sysroot "/nowhere"
      A= | --workdir /nowhere -- true  | --workdir "/nowhere"
      A= | --env-file /nowhere -- true | --env-file "/nowhere"
      A= | --launch /nowhere           | --launch "/nowhere"
      A= | --launch f -- true          | --launch "f"
      A= | --frobnicate -- true        | "--frobnicate"
      A= | --cpus                      | --cpus needs a value
      A= | true                        | put -- before the command
      A= | --                          | no command
      A= | hosts k[1-1000001]          | limit of 1000000
      A= | hosts                       | one list
      """)
  void badInputExits125WithOneLineThatNamesIt(String change, String arguments, String message) {
    // With --report rank 0 does not stay to tell the others, who never come.
    String options = arguments.startsWith("--interface") ? "--report . " + arguments : arguments;
    assertThat(processes.init(STEP.variables(0, change), options).refusal()).contains(message);
  }
}
