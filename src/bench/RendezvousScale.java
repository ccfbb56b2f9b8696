import dev.slipway.init.input.Environment;
import dev.slipway.init.input.Options;
import dev.slipway.init.ranks.Ranks;
import dev.slipway.init.ranks.Task;
import dev.slipway.init.rendezvous.Addresses;
import dev.slipway.init.rendezvous.ElectionResult;
import dev.slipway.init.rendezvous.Endpoint;
import dev.slipway.init.rendezvous.Rendezvous;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Adds up the processor time that all ranks spend in the init's own rendezvous code. Threads play
 * the ranks, eight to a node and 64 at a time: thousands of threads on a few cores would measure
 * the scheduler. Prints rows for src/bench/init.
 */
final class RendezvousScale {
  private static final int FEW = 410;
  private static final int MANY = 4096;
  private static final int ON_EACH_NODE = 8;
  private static final int AT_A_TIME = 64;
  private static final int ROUNDS = 7;
  private static final ElectionResult DECISION = new ElectionResult(new Endpoint("127.0.0.1", 29500), 0, null);

  private static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();

  private static long job = ProcessHandle.current().pid();

  public static void main(String[] arguments) throws Exception {
    for (String mode : List.of("tcp", arguments[0])) {
      double[] few = new double[ROUNDS];
      double[] many = new double[ROUNDS];
      millis(mode, MANY); // both sizes should meet compiled code
      for (int round = 0; round < ROUNDS; round++) {
        few[round] = millis(mode, FEW);
        many[round] = millis(mode, MANY);
      }
      System.out.printf(
          "| Processor time of a rendezvous by %s: 4,096 ranks against 410 | %.0f ms against %.0f ms, %.1fx | 12x |%n",
          mode.equals("tcp") ? "TCP" : "directory",
          median(many),
          median(few),
          median(many) / median(few));
    }
  }

  private static double median(double[] values) {
    Arrays.sort(values);
    return values[values.length / 2];
  }

  private static double millis(String mode, int ranks) throws Exception {
    job++;
    List<Callable<Long>> tasks = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      Rendezvous rendezvous = rendezvous(mode, rank, ranks);
      boolean first = rank == 0;
      tasks.add(() -> nanos(rendezvous, first));
    }
    ExecutorService threads = Executors.newFixedThreadPool(AT_A_TIME);
    try {
      long nanos = 0;
      for (Future<Long> result : threads.invokeAll(tasks)) {
        nanos += result.get();
      }
      return nanos / 1e6;
    } finally {
      threads.shutdown();
    }
  }

  private static long nanos(Rendezvous rendezvous, boolean first) {
    long start = CLOCK.getCurrentThreadCpuTime();
    if (first) {
      rendezvous.publish(DECISION);
    } else if (!rendezvous.fetch(false).equals(DECISION)) {
      throw new AssertionError("a rank got another coordinator");
    }
    return CLOCK.getCurrentThreadCpuTime() - start;
  }

  private static Rendezvous rendezvous(String mode, int rank, int ranks) {
    int full = ranks / ON_EACH_NODE;
    int rest = ranks % ON_EACH_NODE;
    Environment env =
        new Environment(
            List.of(
                "SLURM_JOB_ID=" + job,
                "SLURM_STEP_NUM_TASKS=" + ranks,
                "SLURM_STEP_NODELIST=127.0.0.1,n[2-" + (full + (rest > 0 ? 1 : 0)) + "]",
                "SLURM_STEP_TASKS_PER_NODE=8(x" + full + ")" + (rest > 0 ? "," + rest : ""),
                "SLURM_PROCID=" + rank,
                "SLURM_NODEID=" + rank / ON_EACH_NODE,
                "SLURM_LOCALID=" + rank % ON_EACH_NODE));
    Options options = new Options(List.of("--rendezvous", mode, "--timeout", "60"), "/");
    Task task = Ranks.of(options, env, "localhost", 0, new ArrayList<>());
    return new Rendezvous(options, env, task, new Addresses(options, env, task, "localhost"));
  }
}
