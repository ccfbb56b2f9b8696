package dev.slipway.init;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Roles, the coordinator service and completesWith, from a launch file. */
class ServiceIT {
  private static final String ROLES =
      """
      "roles": [{"name": "head", "placement": "FirstOnNode", "command": ["sh", "head"]},
                {"name": "worker", "placement": "Rest", "command": ["sh", "worker"]}]""";
  private static final String SERVICE =
      """
      , "coordinator": {"command": ["sh", "service"], "announce": {"fdVariable": "FD", "format": "%s"}}""";
  private static final String ANNOUNCE = "echo $$ >service.pid; echo svc:99 >&$FD; ";
  private static final String LINES = SERVICE.formatted("HostColonPort");

  @RegisterExtension final Processes processes = new Processes();

  private List<Processes.Running> start(
      String options, String fields, String service, String head, String worker) {
    processes.write("launch", "{\"terminationGraceSeconds\": 1, " + ROLES + fields + "}");
    processes.write("service", service);
    processes.write("head", head);
    processes.write("worker", worker);
    Step step = new Step("127.0.0.[1-2]", 0, 0, 1, 1);
    return IntStream.range(0, 4)
        .mapToObj(
            rank ->
                processes.init(
                    step.variables(rank, "MASTER_ADDR=127.0.0.1"),
                    "--quiet --launch launch " + options))
        .toList();
  }

  private static List<Integer> exits(List<Processes.Running> ranks) {
    return ranks.stream().map(Processes.Running::exit).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      PortThenHost  | printf '\\000' >&$FD; sleep 0.1; printf '\\012svc\\n' >&$FD | svc 2560
      PortThenHost  | printf '\\012\\000svc\\n' >&$FD     | svc 10
      HostColonPort | printf '[2001:db8::1]:80' >&$FD     | 2001:db8::1 80
      HostColonPort | echo 0.0.0.0:80 >&$FD               | 127.0.0.1 80
      """)
  void everyRoleGetsTheAnnouncedAddress(String format, String service, String address) {
    String show =
        "echo $ROLE_NAME $ROLE_RANK $ROLE_LOCAL_RANK $ROLE_WORLD_SIZE $MASTER_ADDR $MASTER_PORT";
    assertThat(
            start("", SERVICE.formatted(format), service, show, show).stream()
                .map(Processes.Running::ok))
        .containsExactly(
            "head 0 0 2 " + address,
            "worker 0 0 2 " + address,
            "head 1 0 2 " + address,
            "worker 1 0 2 " + address);
  }

  @Test
  void withoutAnnounceTheServiceIsReadyWhenItsPortAccepts() throws IOException {
    List<Processes.Running> ranks =
        start(
            "",
            ", \"coordinator\": {\"command\": [\"sh\", \"service\"]}",
            "echo $MASTER_PORT >port; exec sleep 60",
            "cat open",
            "cat open");
    Processes.eventually(() -> processes.file("port").endsWith("\n"));
    processes.write("open", "");
    try (ServerSocket forTheService =
        new ServerSocket(Integer.parseInt(processes.file("port").strip()))) {
      forTheService.setSoTimeout(30_000);
      forTheService.accept().close();
      assertThat(exits(ranks)).containsOnly(0);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      exit 7                       | 7   | ended with exit code 7 and did not announce
      exit 0                       | 125 | ended with exit code 0 and did not announce
      sleep 60 & exit 7            | 7   | ended with exit code 7
      exec sleep 60                | 125 | timed out after 2 s waiting for the coordinator service
      echo nonsense >&$FD; sleep 60 | 125 | announcement "nonsense"
      """)
  void aServiceThatIsNeverReadyFailsTheJobAndNoRoleStarts(String service, int code, String reason) {
    List<Processes.Running> ranks =
        start(
            "--report . --logs . --timeout 2",
            LINES,
            "echo $$ >service.pid; " + service,
            "touch ran",
            "touch ran");
    assertThat(ranks.get(0).exit()).isEqualTo(code);
    assertThat(ranks.get(0).err()).contains(reason);
    assertThat(processes.path("ran")).doesNotExist();
    assertThat(Processes.gone(processes.file("service.pid"))).isTrue();
    assertThat(processes.file("failure"))
        .startsWith("node=127.0.0.1\nlog=service.log\nexitCode=" + code)
        .contains(reason);
  }

  @Test
  void aServiceThatFailsLaterEndsEveryTaskAndIsNamed() {
    String task = "touch up$RANK; exec sleep 60";
    List<Processes.Running> ranks =
        start(
            "--report .",
            LINES,
            ANNOUNCE + "until ls up0 up1 up2 up3; do sleep 0.05; done; exit 9",
            task,
            task);
    assertThat(exits(ranks)).containsExactly(9, 143, 143, 143);
    assertThat(processes.file("failure"))
        .doesNotContain("rank=")
        .contains("exitCode=9\nmessage=the coordinator service failed");
  }

  @Test
  void theServiceOutlivesTheLastTaskByTheGraceAndIsThenStopped() {
    String service =
        "trap 'echo stopped >>events' TERM; " + ANNOUNCE + "while :; do sleep 0.05; done";
    assertThat(exits(start("", LINES, service, "true", "sleep 1.5; echo ended >>events")))
        .containsOnly(0);
    assertThat(processes.file("events")).isEqualTo("ended\nended\nstopped\n");
    assertThat(Processes.gone(processes.file("service.pid"))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"TERM", "KILL"})
  void theServiceIsSignalledWithTheJobAndNeverLeftBehind(String signal) {
    String task = "echo up; exec sleep 60";
    List<Processes.Running> ranks =
        start(
            "",
            LINES,
            "trap 'touch heard; exit' TERM; " + ANNOUNCE + "sleep 60 & wait",
            task,
            task);
    ranks.forEach(rank -> rank.awaitOutput("up"));
    ranks.forEach(
        rank ->
            processes.run("sh", "-c", "kill -s $0 $1", signal, "" + rank.process().pid()).exit());
    assertThat(exits(ranks)).doesNotContain(0);
    Processes.eventually(() -> Processes.gone(processes.file("service.pid")));
    assertThat(Files.exists(processes.path("heard"))).isEqualTo(signal.equals("TERM"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--rendezvous tcp", "--report ."})
  void whenAllOfTheCompletingRoleHaveEndedTheRestAreStoppedAndThatIsNoFailure(String options) {
    String head = "until ls up1 up3; do sleep 0.05; done; sleep 0.$RANK; echo head >>events";
    String worker = "trap 'echo worker >>events; exit 3' TERM; touch up$RANK; sleep 60 & wait";
    assertThat(exits(start(options, ", \"completesWith\": \"head\"", "", head, worker)))
        .containsOnly(0);
    assertThat(processes.file("events")).isEqualTo("head\nhead\nworker\nworker\n");
    assertThat(processes.path("failure")).doesNotExist();
  }

  @Test
  void aFailedTaskEndsTheOthersAndIsTheOneNamed() {
    String task =
        "touch up$RANK; [ $RANK = 2 ] || exec sleep 60; until ls up0 up1 up3; do sleep 0.05; done; exit 5";
    assertThat(exits(start("--report .", ", \"completesWith\": \"head\"", "", task, task)))
        .containsExactly(143, 143, 5, 143);
    assertThat(processes.file("failure")).isEqualTo("rank=2\nnode=127.0.0.2\nexitCode=5\n");
  }
}
