package dev.slipway.site.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.JobRecord;
import dev.slipway.run.UsageCounts;
import dev.slipway.site.JobCall;
import dev.slipway.site.JobReply;
import dev.slipway.site.LoginNode;
import dev.slipway.site.SiteFacts;
import dev.slipway.site.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The gate's own protocol, its channels, and its upkeep of the state directory. */
class GateTest {
  private static final RemoteOperation.Stage FILES =
      new RemoteOperation.Stage(
          Map.of("format", "2\n".getBytes(UTF_8)), Map.of("env", new byte[1]));

  private Instant now = Instant.EPOCH;
  private LocalSite site;
  private GateNode node;
  private SiteFacts facts;

  @BeforeEach
  void prepare(@TempDir Path home) throws IOException {
    site = new LocalSite(home);
    install("");
  }

  @AfterEach
  void disconnect() {
    site.close();
  }

  private Path install(String initText) throws IOException {
    node = site.node(initText, Gate.PATIENCE, () -> now);
    LoginNode.Probe probe = node.probe(site.state().toString());
    facts = probe.facts();
    if (!probe.initIntact()) {
      node.installInit(facts);
    }
    return Path.of(facts.initDir());
  }

  private JobDirectory run(String name) {
    return new JobDirectory(facts.stateDir(), "lab." + name + ".0123456789abcdef");
  }

  private JobReply stage(String name) throws IOException {
    return node.stage(facts, List.of(new LoginNode.NewRun(run(name), FILES))).get(0);
  }

  private Path file(String path, String content) throws IOException {
    Path file = site.state().resolve(path);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, content);
  }

  private static void age(Path file) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(31))));
  }

  private long openChannels() {
    return site.started.stream().filter(Transport.Command::isAlive).count();
  }

  @Test
  void theProgramEvaluatesNothing() {
    assertThat(new String(Gate.PROGRAM, UTF_8))
        .doesNotContainPattern(
            "(?m)^[^#\\n]*\\beval |(^|[;&|({!]|\\b(if|then|do|else))\\s*(source|\\.) ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "touch|HACKED",
        "try|touch|HACKED",
        "a[$(touch HACKED)]",
        "part|/|a|output|.|0|9",
        "look|/",
        "look|/|../../etc",
        "submit|/|a|a[$(touch HACKED)]|1|",
        "control|/|a|cancel|--user=HACKED",
        "ping|more"
      })
  void aCallThatIsNotInTheTableOfVerbsEndsTheChannel(String call) throws IOException {
    Path hacked = site.home.resolve("hacked");
    try (GateChannel channel = new Gate(site, false, Gate.PATIENCE).open(Gate.Mode.JOBS, null)) {
      channel.request(
          Gate.PATIENCE,
          List.of(List.of(call.replace("HACKED", hacked.toString()).split("\\|", -1))));

      assertThat(channel.stdout().readAllBytes()).isEmpty();
    }
    assertThat(hacked).doesNotExist();
  }

  @Test
  void anyTextComesBackAsItWasSentAfterAnyBanner() throws IOException {
    site.prelude = "printf 'Welcome!\\0end\\0'; echo noise >&2; ";
    install("");
    Random random = new Random(4);
    List<String> pieces =
        List.of("end", "$(exit)", "`exit`", "'", "\"", "\\", " ", "é", "*", "-n", "slipway-gate 1");
    for (int round = 0; round < 20; round++) {
      String text =
          random.ints(5, 0, pieces.size()).mapToObj(pieces::get).collect(joining("", "<", ">"));
      stage("r" + round);

      JobReply reply =
          node.call(
                  List.of(
                      new JobCall.Finish(run("r" + round), "reason=Lost\nmessage=" + text + "\n")))
              .get(0);

      assertThat(((JobReply.Made) reply).record().verdict().text("message")).isEqualTo(text);
    }
  }

  @Test
  void aChannelLastsIsRenewedAfterTenMinutesAndEndsWhenTheLoginIsIdle() throws IOException {
    for (int half = 0; half < 19; half++) {
      now = now.plusSeconds(30);
      node.ping();
      node.tend();
    }
    assertThat(site.started).hasSize(1);

    now = now.plusSeconds(30);
    await()
        .atMost(Gate.PATIENCE)
        .until(
            () -> {
              node.tend();
              return !site.started.get(0).isAlive();
            });
    node.ping();
    assertThat(site.started).hasSize(2);

    now = now.plusSeconds(61);
    node.tend();
    await().atMost(Gate.PATIENCE).until(() -> openChannels() == 0);
  }

  @Test
  void aRequestThatHangsIsGivenUpAndTheGateEndsItToo() throws Exception {
    Path pid = site.home.resolve("pid");
    site.program("sbatch", "echo $$ >" + pid + "; exec sleep 600");
    GateNode hasty = site.node("", Duration.ofSeconds(3), () -> now);

    assertThatThrownBy(() -> hasty.probe(facts.stateDir()))
        .hasMessageContaining("did not answer within 3 s");

    try (GateChannel unattended = new Gate(site, false, Gate.PATIENCE).open(Gate.Mode.JOBS, null)) {
      unattended.request(Duration.ZERO, List.of(List.of("probe", facts.stateDir(), "a")));
      unattended.within(Gate.PATIENCE, () -> unattended.stdout().readAllBytes());
    }
    Path status = Path.of("/proc", Files.readString(pid).strip(), "cmdline");
    await()
        .atMost(Gate.PATIENCE)
        .until(() -> !Files.exists(status) || Files.readString(status).isEmpty());
  }

  @Test
  void aReplyOverTheLimitFailsItsRequestAndNoLaterOne() throws IOException {
    site.program("squeue", "yes | head -c " + (Reply.MOST_BYTES + 1));

    assertThatThrownBy(node::queue).hasMessageContaining("over its limit");
    assertThat(node.news(facts.stateDir())).isEmpty();
  }

  @Test
  void slurmsCommandsSeeNoneOfTheAccountsFilters() throws IOException {
    site.prelude = "export SCANCEL_PARTITION=other; ";
    site.program("scancel", "echo \"$* [$SCANCEL_PARTITION]\"; exit 1");
    install("");

    JobReply reply =
        node.call(
                List.of(
                    new JobCall.Control(
                        run("a"), Map.of(JobCall.SlurmAction.CANCEL, List.of("7_[1,3]")))))
            .get(0);

    assertThat(((JobReply.Made) reply).error()).isEqualTo("7_[1,3] []");
  }

  @Test
  void theInitIsCopiedOnceForEachVersionAndAgainIfItIsDamaged() throws IOException {
    site.verbs.clear();
    Path copy = install("one").resolve("any/program");
    install("one");
    assertThat(site.verbs).containsOnlyOnce("install_init");

    Files.writeString(copy, "damaged");
    install("one");
    assertThat(copy).hasContent("one");
    assertThat(install("two").resolve("any/program")).hasContent("two").isNotEqualTo(copy);
  }

  @Test
  void aPurgedStateDirectoryIsMadeAgainThoughTheGateWasInIt() throws IOException {
    assertThat(Path.of(facts.initDir(), Gate.NAME)).hasBinaryContent(Gate.PROGRAM);
    Files.move(site.state(), site.home.resolve("purged"));
    node.renew();

    assertThat(stage("a")).isEqualTo(new JobReply.Unprepared());
    node.installInit(node.probe(facts.stateDir()).facts());
    assertThat(((JobReply.Made) stage("a")).record().present()).isTrue();
  }

  @Test
  void aRunInFormatOneIsReadAndNeverStagedAgain() throws IOException {
    file("jobs/lab.a.0123456789abcdef/.slipway/format", "1\n");
    file("jobs/lab.a.0123456789abcdef/.slipway/start", "7\n");

    assertThat(((JobReply.Made) stage("a")).record().winner()).isEqualTo("7");
    assertThat(site.state().resolve("records")).isEmptyDirectory();
    assertThat(site.state().resolve("secrets")).isEmptyDirectory();
  }

  @Test
  void aRunOfANewerFormatIsToldApartFromADamagedOne() throws IOException {
    file("records/lab.a.0123456789abcdef/format", "3\n");
    file("records/lab.a.0123456789abcdef/start", "as yet unknown\n");

    assertThat(((JobReply.Made) stage("a")).record().flaw())
        .isEqualTo(new JobRecord.Flaw.NewerFormat(3));
  }

  @Test
  void retentionRemovesOurFilesOfLongDeletedJobsAndNeverAUsers() throws IOException {
    file("jobs/lab.old.0123456789abcdef/.slipway/format", "1\n");
    for (String name : List.of("bare", "old", "results", "recent", "alive")) {
      stage(name);
      file("jobs/lab." + name + ".0123456789abcdef/logs/attempt-0/rank-0.log", "");
    }
    Path model = file("jobs/lab.results.0123456789abcdef/model.pt", "");
    Path ownLog = file("jobs/lab.results.0123456789abcdef/logs/loss.log", "");
    for (String name : List.of("bare", "old", "results", "recent")) {
      node.call(List.of(new JobCall.Discard(run(name))));
    }
    for (String name : List.of("bare", "old", "results")) {
      age(site.state().resolve("deleted/lab." + name + ".0123456789abcdef"));
    }

    node.sweep(facts, 30);

    assertThat(site.state().resolve("jobs").toFile().list())
        .containsExactlyInAnyOrder(
            "lab.results.0123456789abcdef",
            "lab.recent.0123456789abcdef",
            "lab.alive.0123456789abcdef");
    assertThat(site.state().resolve("records").toFile().list())
        .containsExactlyInAnyOrder("lab.recent.0123456789abcdef", "lab.alive.0123456789abcdef");
    try (Stream<Path> left = Files.walk(model.getParent())) {
      assertThat(left.filter(Files::isRegularFile)).containsExactlyInAnyOrder(model, ownLog);
    }
  }

  @Test
  void retentionRemovesOldInitsThatNoJobOfEitherFormatNames() throws IOException {
    Path unused = Path.of(facts.initDir());
    List<Path> named = List.of(install("named in 1"), install("named in 2"));
    file("jobs/lab.a.0123456789abcdef/.slipway/batch", "init=" + named.get(0));
    file("records/lab.b.0123456789abcdef/batch", "init=" + named.get(1));
    Path current = install("current");
    for (Path init : List.of(unused, named.get(0), named.get(1), current)) {
      age(init);
    }

    node.sweep(facts, 30);

    try (Stream<Path> left = Files.list(site.state().resolve("init"))) {
      assertThat(left).containsExactlyInAnyOrder(named.get(0), named.get(1), current);
    }
  }

  @Test
  void theInitArrivesWithFreshTimesAndIsMendedAroundTheFilesThatJobsUse() throws IOException {
    age(Files.writeString(site.home.resolve("init/old"), ""));
    Path init = install("one");
    Path inUse = init.resolve("any/old");
    Path link = Files.createLink(site.home.resolve("open"), inUse);
    for (String purged : List.of("any/program", Gate.NAME, "SHA256SUMS")) {
      assertThat(Files.getLastModifiedTime(init.resolve(purged)))
          .isGreaterThan(Files.getLastModifiedTime(site.home.resolve("init/old")));
      Files.delete(init.resolve(purged));
    }
    install("one");

    assertThat(Files.getLastModifiedTime(inUse))
        .isGreaterThan(Files.getLastModifiedTime(site.home.resolve("init/old")));
    assertThat(Files.isSameFile(link, inUse)).isTrue();
    assertThat(node.probe(facts.stateDir()).initIntact()).isTrue();
  }

  @Test
  void anArraysTasksAreSignalledByTheirStepsAndAnyOtherJobsByItsId() throws IOException {
    site.program(
        "squeue",
        "[[ $* == *--jobs=7\\ * ]] && printf '%s\\n' '7_1.batch batch' '7_1.0 a' '7_3.2 a'");
    site.program("scancel", "echo \"$*\"; exit 1");
    JobCall call =
        new JobCall.Control(
            run("a"), Map.of(JobCall.SlurmAction.TERMINATE, List.of("7_[1]", "7_[3]", "9")));

    assertThat(((JobReply.Made) node.call(List.of(call)).get(0)).error())
        .isEqualTo("--signal=TERM 7_1.0 7_3.2 9");
  }

  @Test
  void theNamesOfAnArraysRecordsAreAddedUpAndItsImageIsRead() throws IOException {
    stage("a");
    String digest = "sha256:" + "0".repeat(64);
    Files.createSymbolicLink(
        file("records/lab.a.0123456789abcdef/indices", "0-1").resolveSibling("image-digest"),
        Path.of(digest));
    for (String name :
        List.of(
            "usage/0.10.7.1",
            "usage/0.30.7.2",
            "usage/1.5.9.4",
            "usage/junk",
            "causes/0.0.Error",
            "causes/0.1.Suspended",
            "causes/1.0.Hung")) {
      file("records/lab.a.0123456789abcdef/" + name, "");
    }
    JobRecord record = ((JobReply.Made) stage("a")).record();

    assertThat(record.usage()).isEqualTo(new UsageCounts(35, 9, 6));
    assertThat(record.failedAttempts()).isEqualTo(2);
    assertThat(record.imageDigest()).isEqualTo(digest);
  }

  @Test
  void anOlderGatesOwnTotalsAreRead() {
    JobRecord record =
        Records.read(
            new Reply(
                Map.of(
                    "claims",
                    "0",
                    "indices",
                    "0-1",
                    "usage",
                    "35.9.6",
                    "causes",
                    "      2 Error\n      1 Suspended")));

    assertThat(record.usage()).isEqualTo(new UsageCounts(35, 9, 6));
    assertThat(record.failedAttempts()).isEqualTo(2);
  }
}
