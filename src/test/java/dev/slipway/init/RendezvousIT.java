package dev.slipway.init;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real processes agree on a coordinator. The "nodes" are loopback addresses. */
class RendezvousIT {
  private static final String SHOW = "echo $MASTER_ADDR:$MASTER_PORT";

  @RegisterExtension final Processes processes = new Processes();

  private final String home = "HOME=" + processes.path(".");
  private final Step pair = Step.onOneNode(2);

  private Processes.Running rank(Step step, int rank, String options, String... changes) {
    return processes.init(
        Step.changed(step.variables(rank, home), changes),
        "--quiet " + options + " -- sh -c",
        SHOW);
  }

  private int firstChoice(Step step) {
    return Integer.parseInt(rank(step, 0, "--rendezvous none").ok().split(":")[1]);
  }

  /** The first port of the TCP rendezvous, as a task that finds nobody there names it. */
  private int meetingPort(Step step) {
    return Integer.parseInt(
        rank(step, 1, "--timeout 1").refusal().replaceAll("(?s).*ports \\[(\\d+).*", "$1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp", "shared/directory"})
  void everyRankGetsRankZerosFreePortAndItsNodeIsNodeZero(String rendezvous) throws IOException {
    Step step = new Step("127.0.0.[1-3]", 2, 0, 1, 2, 0);
    try (ServerSocket busy = new ServerSocket(firstChoice(step))) {
      List<Processes.Running> ranks =
          IntStream.of(4, 3, 2, 1, 0)
              .mapToObj(
                  rank ->
                      processes.init(
                          step.variables(rank, "MASTER_ADDR=127.0.0.1", home),
                          "--rendezvous " + rendezvous + " -- sh -c",
                          "echo $MASTER_PORT $GROUP_RANK"))
              .toList();
      String port = ranks.get(4).ok().split(" ")[0];
      assertThat(port).isNotEqualTo("" + busy.getLocalPort());
      assertThat(ranks.stream().map(Processes.Running::ok))
          .containsExactly(port + " 2", port + " 0", port + " 1", port + " 2", port + " 0");
    }
  }

  @Test
  void aBusyPortIsPassedOverKeptOrRefusedAsThePolicySays() throws IOException {
    Step alone = Step.onOneNode(1);
    try (ServerSocket busy =
        new ServerSocket(firstChoice(alone), 1, InetAddress.getLoopbackAddress())) {
      int port = busy.getLocalPort();
      assertThat(rank(alone, 0, "--port " + port + "+").ok()).isEqualTo("localhost:" + (port + 1));
      assertThat(rank(alone, 0, "--port auto", "MASTER_PORT=" + port).ok())
          .isEqualTo("localhost:" + port);
      assertThat(rank(alone, 0, "--port " + port).refusal()).contains("port " + port + " is busy");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp", "directory"})
  void whenRankZeroCannotDecideTheOthersAreToldWhy(String rendezvous) throws IOException {
    try (ServerSocket busy = new ServerSocket(0)) {
      String options = "--rendezvous " + rendezvous + " --port " + busy.getLocalPort();
      Processes.Running other = rank(pair, 1, options);
      assertThat(rank(pair, 0, options).refusal()).contains("is busy");
      assertThat(other.refusal()).contains("rank 0 failed", "is busy");
    }
  }

  @Test
  void whoeverWaitsInVainSaysForWhat() {
    Processes.Running meetingPoint = rank(Step.onOneNode(3), 0, "--timeout 1");
    Processes.Running tcp = rank(pair, 1, "--timeout 1");
    Processes.Running directory = rank(pair, 1, "--timeout 1 --rendezvous d");
    assertThat(meetingPoint.refusal()).contains("timed out after 1 s waiting for rank 1, 2 ");
    assertThat(tcp.refusal()).contains("timed out", "rank 0", "127.0.0.1");
    assertThat(directory.refusal()).contains("timed out", "rank 0", processes.path("d").toString());
  }

  @Test
  void aRecordOfAnEarlierAttemptOrAnEarlierJobOfTheSameIdIsIgnored() {
    String first = rank(pair, 0, "--rendezvous d").ok();
    assertThat(rank(pair, 1, "--rendezvous d").ok()).isEqualTo(first);
    assertThat(rank(pair, 1, "--rendezvous d --timeout 1", "SLURM_RESTART_COUNT=1").refusal())
        .contains("timed out");
    processes.run("sh", "-c", "touch -d yesterday d/*").ok();
    assertThat(rank(pair, 1, "--rendezvous d --timeout 1").refusal()).contains("timed out");
  }

  @Test
  void onAWorkstationARecordServesEachWorkerOnce() {
    String options = "--quiet --rendezvous d --local-size 2 --local-id ";
    processes.init(Map.of(), options + "0 -- true").ok();
    processes.init(Map.of(), options + "1 -- true").ok();
    assertThat(processes.init(Map.of(), options + "1 --timeout 1 -- true").refusal())
        .contains("timed out");
  }

  @Test
  void aSilentStrangerOnTheMeetingPortIsPassedOver() throws IOException {
    try (ServerSocket stranger = new ServerSocket(meetingPort(pair))) {
      Processes.Running other = rank(pair, 1, "--rendezvous tcp");
      assertThat(rank(pair, 0, "--rendezvous tcp").ok()).isEqualTo(other.ok());
      stranger.setSoTimeout(1000);
      stranger.accept().close(); // it was tried
    }
  }

  @Test
  void anotherJobsMeetingPointOnTheSamePortIsPassedOver() {
    String[] jobs = {"SLURM_JOB_ID=1000", "SLURM_JOB_ID=" + (1000 + 4999)};
    List<Processes.Running> zeros =
        List.of(rank(pair, 0, "--port 21001+", jobs[0]), rank(pair, 0, "--port 22001+", jobs[1]));
    for (int job : List.of(1, 0)) {
      assertThat(rank(pair, 1, "--rendezvous tcp", jobs[job]).ok()).isEqualTo(zeros.get(job).ok());
    }
  }

  @Test
  void theMeetingPointDropsEndlessInputAndServesOnlyThoseWithItsToken() throws IOException {
    int port = meetingPort(pair);
    Processes.Running zero = rank(pair, 0, "--rendezvous tcp", "SLIPWAY_RENDEZVOUS_TOKEN=right");
    assertThat(rank(pair, 1, "--timeout 1", "SLIPWAY_RENDEZVOUS_TOKEN=wrong").refusal())
        .contains("token");
    try (Socket idle = new Socket("127.0.0.1", port);
        Socket endless = new Socket("127.0.0.1", port)) {
      idle.getOutputStream().write('s');
      assertThatThrownBy(
              () -> {
                for (int i = 0; i < 1000; i++) {
                  endless.getOutputStream().write(new byte[65_536]);
                }
              })
          .isInstanceOf(IOException.class);
      assertThat(rank(pair, 1, "--rendezvous tcp", "SLIPWAY_RENDEZVOUS_TOKEN=right").ok())
          .isEqualTo(zero.ok());
    }
  }

  @Test
  void withNoTokenOnlyTasksThatCanReadTheOwnersHomeJoin() throws IOException {
    String other = "HOME=" + Files.createDirectory(processes.path("other"));
    Processes.Running zero = rank(pair, 0, "--rendezvous tcp");

    assertThat(rank(pair, 1, "--timeout 2", other).refusal())
        .contains("share no home", "SLIPWAY_RENDEZVOUS_TOKEN");
    assertThat(rank(pair, 1, "--rendezvous tcp").ok()).isEqualTo(zero.ok());
    assertThat(Files.getPosixFilePermissions(processes.path(".slipway-init/rendezvous-token")))
        .allMatch(permission -> permission.name().startsWith("OWNER"));
  }

  @Test
  void withNoTokenAndNoHomeThereIsNoRendezvous() {
    assertThat(rank(pair, 0, "--rendezvous tcp", "HOME=/dev/null").refusal())
        .contains("needs a secret", "SLIPWAY_RENDEZVOUS_TOKEN");
  }

  @Test
  void presetsThatLeaveNothingToLearnNeedNoOtherRank() {
    assertThat(rank(pair, 1, "--timeout 1", "MASTER_ADDR=::1", "MASTER_PORT=99").ok())
        .isEqualTo("::1:99");
  }
}
