package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.SlurmJobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** The login node and the compute nodes are separate NFS clients, with default caching. */
@InGuests
@Isolated
class NfsIT {
  /** Two tasks count, and stop when their numbers have reached a mark. */
  private static final String COUNTS =
      "{nodes: 2, command: [sh, -c, 'for n in `seq %d`; do echo line $n; sleep 0.1; done']}";

  @Test
  void exactlyOneOfManyRacersWinsEachClaim() throws IOException {
    String folder = Job.shell("d=$(mktemp -d ~/race-XXXX); mkdir $d/{1..10}; echo $d");
    String race =
        Files.readString(Path.of("src/main/resources/dev/slipway/shell/claim.sh"))
            + """
            cd $0; cat */start 2>/dev/null; touch ready.$HOSTNAME
            until [[ $(ls ready.* | wc -l) == 3 ]]; do sleep 0.05; done
            for claim in {1..10}; do
              for racer in {1..4}; do
                { claim_start $claim $HOSTNAME-$racer && echo "start $claim"; } &
                { mkdir $claim/attempt 2>/dev/null && echo "attempt $claim"; } &
                (set -C; : >$claim/submit && echo "submit $claim") 2>/dev/null &
              done
            done; wait
            """;
    ExecutorService hosts = Executors.newCachedThreadPool();

    List<CompletableFuture<String>> racers =
        Stream.of("login", "node1", "node2")
            .map(
                host ->
                    CompletableFuture.supplyAsync(
                        () -> Sandbox.onNode(host, "usera", "bash", "-c", race, folder).ok(),
                        hosts))
            .toList();

    assertThat(racers.stream().flatMap(racer -> racer.join().lines()))
        .doesNotHaveDuplicates()
        .hasSize(30);
    hosts.shutdown();
  }

  /** No poll comes to help, and NFS may remember a folder for 30 s or more. */
  @Test
  void anEndShowsInStatusBeforeACacheExpires() {
    try (Cluster cluster = Cluster.with("prompt", "limits: {pollSeconds: 3600}")) {
      Job job = cluster.run("end", "command: [sh, -c, 'echo up; sleep 20; echo over']");
      job.prints("up", 1);

      SlurmJobStatus status = job.succeeds();

      assertThat(Instant.now()).isBefore(Instant.parse(status.completionTime()).plusSeconds(15));
    }
  }

  @Test
  void aFollowedLogLosesNoLine() {
    Job job = Job.run("followed", COUNTS.formatted(100));

    assertHasEachLine(Plugin.slurm("logs", "-f", job.name()).ok(), 100);
  }

  @Test
  void aServerThatIsAwayForHalfAMinuteFailsNoJob() throws InterruptedException {
    Job running = Job.run("running", COUNTS.formatted(150));
    running.prints("line 1\n", 2);
    Job fresh = Job.named("fresh");

    Sandbox.kill("nfs");
    try {
      fresh.create("command: ['true']");
      Thread.sleep(25_000);
    } finally {
      Sandbox.start("nfs");
    }

    assertThat(running.succeeds().restarts()).isZero();
    assertThat(fresh.succeeds().restarts()).isZero();
    assertHasEachLine(Plugin.slurm("logs", running.name()).ok(), 150);
  }

  @Test
  void packedElementsOnTwoClientsEachRunOnce() {
    Job job =
        Job.run(
            "packed",
            """
        array: {indices: 0-199, packing: {elementsPerNode: 2, nodes: 2}}
        command: [sh, -c, 'echo $SLURM_ARRAY_TASK_ID >>ran.$SLURMD_NODENAME; echo done; sleep 0.1']
        """);

    String directory = job.succeeds().directory();
    assertThat(Job.shell("ls " + directory + "/ran.*")).hasLineCount(2);
    assertThat(Job.shell("cat " + directory + "/ran.*").lines())
        .doesNotHaveDuplicates()
        .hasSize(200);
    assertThat(Plugin.slurm("logs", job.name(), "--index", "199").ok()).isEqualTo("done");
  }

  private static void assertHasEachLine(String log, int count) {
    for (String rank : List.of("[rank 0] line ", "[rank 1] line ")) {
      assertThat(log.lines().filter(line -> line.startsWith(rank)))
          .containsExactlyElementsOf(
              IntStream.rangeClosed(1, count).mapToObj(n -> rank + n).toList());
    }
  }
}
