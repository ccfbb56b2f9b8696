import dev.slipway.init.input.Environment;
import dev.slipway.init.input.Options;
import dev.slipway.init.ranks.Ranks;
import dev.slipway.init.ranks.Task;
import dev.slipway.init.rendezvous.Addresses;
import dev.slipway.init.rendezvous.Decision;
import dev.slipway.init.rendezvous.Endpoint;
import dev.slipway.init.rendezvous.Rendezvous;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;

/**
 * Times the init's own rendezvous code, with a thread for each rank and eight ranks to a node, from
 * their release until the last has the coordinator. Prints rows for src/bench/init.
 */
final class RendezvousScale {
  private static final int FEW = 410;
  private static final int MANY = 4096;
  private static final int ON_EACH_NODE = 8;
  private static final int ROUNDS = 7;
  private static final Decision DECISION = new Decision(new Endpoint("127.0.0.1", 29500), 0, null);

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
          "| Rendezvous by %s: 4,096 ranks against 410 | %.0f ms against %.0f ms, %.1fx | 12x |%n",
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
    CountDownLatch release = new CountDownLatch(1);
    CountDownLatch leave = new CountDownLatch(1); // ending threads is no part of a rendezvous
    List<FutureTask<Decision>> results = new ArrayList<>();
    List<Thread> threads = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      Rendezvous rendezvous = rendezvous(mode, rank, ranks);
      FutureTask<Decision> result =
          rank == 0
              ? new FutureTask<>(() -> rendezvous.publish(DECISION), DECISION)
              : new FutureTask<>(() -> rendezvous.fetch(false));
      results.add(result);
      threads.add(new Thread(null, () -> between(release, result, leave), "rank", 256 << 10));
      threads.get(rank).start();
    }
    long start = System.nanoTime();
    release.countDown();
    for (FutureTask<Decision> result : results) {
      if (!result.get().equals(DECISION)) {
        throw new AssertionError(result.get());
      }
    }
    double millis = (System.nanoTime() - start) / 1e6;
    leave.countDown();
    for (Thread thread : threads) {
      thread.join();
    }
    return millis;
  }

  private static void between(CountDownLatch before, Runnable work, CountDownLatch after) {
    try {
      before.await();
      work.run();
      after.await();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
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
