package dev.slipway.init.task;

import dev.slipway.init.binding.TaskBinding;
import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.ranks.Layout;
import dev.slipway.init.ranks.Roles;
import dev.slipway.init.ranks.Task;
import dev.slipway.init.rendezvous.ElectionResult;
import dev.slipway.init.rendezvous.Endpoint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The variables that the init sets for a task, and those that it removes. */
record Variables(Map<String, String> set, List<String> unset) {
  private static final int LONGEST_VARIABLE = 128 * 1024 - "TF_CONFIG=".length() - 1;

  static Variables of(TaskRequest request, TaskBinding binding, ElectionResult elected) {
    Task task = request.task();
    Map<String, String> set = ranks(task, elected.rankZeroNode(), binding.localRank());
    set.putAll(coordinator(elected.coordinator()));
    if (request.role() != null) {
      Roles.Seat seat = request.roles().seat(elected.rankZeroNode());
      set.put("ROLE_NAME", seat.role().name());
      put(set, seat.rank(), "ROLE_RANK");
      put(set, seat.localRank(), "ROLE_LOCAL_RANK");
      put(set, seat.worldSize(), "ROLE_WORLD_SIZE");
    }
    if (request.options().has("--tf-config")) {
      set.put("TF_CONFIG", tfConfig(request, elected));
    }
    set.putAll(request.addresses().interfaceVariables());
    set.putAll(binding.variables());
    shareThreads(request, binding, set);
    if (request.launch().inPlace() || request.launch().kept()) {
      set.putAll(stepAsJob(request.env()));
    }

    List<String> unset = new ArrayList<>();
    // With TORCHELASTIC_USE_AGENT_STORE inherited, no rank would start PyTorch's store.
    for (String name : List.of("TORCHELASTIC_USE_AGENT_STORE", "SLIPWAY_DEVICE")) {
      if (request.env().exact(name) != null && !set.containsKey(name)) {
        unset.add(name);
      }
    }
    return new Variables(set, unset);
  }

  static Map<String, String> ranks(Task task, int rankZeroNode, int localRank) {
    Map<String, String> set = new LinkedHashMap<>();
    put(set, task.rank(), "RANK");
    put(set, task.worldSize(), "WORLD_SIZE");
    put(set, localRank, "LOCAL_RANK");
    put(set, task.localRank(), "SLIPWAY_LOCAL_RANK");
    put(set, task.localSize(), "LOCAL_WORLD_SIZE", "LOCAL_SIZE");
    put(
        set,
        Layout.swap(task.node(), rankZeroNode),
        "GROUP_RANK",
        "NODE_RANK",
        "CROSS_RANK",
        "PET_NODE_RANK");
    put(set, task.nodes(), "GROUP_WORLD_SIZE", "CROSS_SIZE", "PET_NNODES");
    return set;
  }

  static Map<String, String> coordinator(Endpoint endpoint) {
    Map<String, String> set = new LinkedHashMap<>();
    put(set, endpoint.host(), "MASTER_ADDR", "PET_MASTER_ADDR");
    put(set, endpoint.port(), "MASTER_PORT", "PET_MASTER_PORT");
    put(set, endpoint, "JAX_COORDINATOR_ADDRESS");
    return set;
  }

  /** A launcher's workers inherit the sizes of the thread pools, and all have the task's CPUs. */
  private static void shareThreads(
      TaskRequest request, TaskBinding binding, Map<String, String> set) {
    int workers =
        LauncherWorkers.in(
            request.command(), request.env(), binding.gpus().size(), binding.cpus().cardinality());
    for (Map.Entry<String, String> pool : binding.variables().entrySet()) {
      if (pool.getKey().endsWith("_NUM_THREADS")) {
        put(set, Math.max(1, Integer.parseInt(pool.getValue()) / workers), pool.getKey());
      }
    }
  }

  /** Lightning and JAX read the job's variables, which count every node of the allocation. */
  private static Map<String, String> stepAsJob(Environment env) {
    Map<String, String> set = new LinkedHashMap<>();
    put(set, env.text("SLURM_STEP_NODELIST"), "SLURM_JOB_NODELIST", "SLURM_NODELIST");
    put(set, env.text("SLURM_STEP_NUM_NODES"), "SLURM_JOB_NUM_NODES", "SLURM_NNODES");
    put(set, env.text("SLURM_STEP_NUM_TASKS"), "SLURM_NTASKS", "SLURM_NPROCS");
    put(set, env.text("SLURM_STEP_TASKS_PER_NODE"), "SLURM_TASKS_PER_NODE");
    return set;
  }

  private static void put(Map<String, String> set, Object value, String... names) {
    for (String name : names) {
      set.put(name, value.toString());
    }
  }

  /** Lists the workers node by node, each on the coordinator's port plus its local rank. */
  private static String tfConfig(TaskRequest request, ElectionResult elected) {
    Task task = request.task();
    StringBuilder workers = new StringBuilder();
    int count = 0;
    int index = 0;
    for (int number = 0; number < task.nodes(); number++) {
      int node = Layout.swap(number, elected.rankZeroNode());
      String host = number == 0 ? elected.coordinator().host() : request.addresses().nameOf(node);
      if (host.isEmpty()) {
        throw new InitFailure(
            "--tf-config needs the names of all nodes, which this launcher does not give");
      }
      index = node == task.node() ? count + task.localRank() : index;
      for (int local = 0; local < task.layout().tasksOn(node); local++) {
        Endpoint worker = new Endpoint(host, elected.coordinator().port() + local);
        workers.append(count++ == 0 ? "" : ",").append(Plan.quote(worker.toString()));
        if (worker.port() > Endpoint.MAX_PORT) {
          throw new InitFailure(
              "--tf-config needs port " + worker.port() + "; choose a lower --port");
        }
        if (workers.length() > LONGEST_VARIABLE - 100) {
          throw new InitFailure(
              "--tf-config: "
                  + task.worldSize()
                  + " tasks do not fit Linux's 128 KiB for a variable");
        }
      }
    }
    return "{\"cluster\":{\"worker\":["
        + workers
        + "]},\"task\":{\"type\":\"worker\",\"index\":"
        + index
        + "}}";
  }
}
