package dev.slipway.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.launch.JobDirectory;
import dev.slipway.launch.RemoteOperation;
import dev.slipway.launch.Shell;
import dev.slipway.slurm.SbatchAnswer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A login's upkeep and its faults, with real shells on this machine. Only Slurm's commands are
 * stood in for.
 */
class SiteClientTest implements LoginListener {
  private static final RemoteOperation STAGE =
      new RemoteOperation.Stage(
          Map.of("format", "2\n".getBytes(UTF_8)), Map.of("env", new byte[1]));

  @TempDir Path scratch;
  private Instant now = Instant.EPOCH;
  private final List<String> verbs = new ArrayList<>();
  private String prelude = "";
  private LoginException refusal;
  private int starts;

  private Path state() {
    return scratch.resolve("state dir");
  }

  private SiteClient login(String initText) throws IOException {
    Path init = Files.createDirectories(scratch.resolve("init"));
    Files.writeString(init.resolve("ARCH"), "any");
    Files.writeString(init.resolve("program"), initText);
    program("sbatch", "echo slurm 1.0");
    Transport transport =
        new Transport() {
          @Override
          public Command start(String commandLine) throws LoginException {
            starts++;
            if (refusal != null) {
              throw refusal;
            }
            return new LocalTransport()
                .start(
                    "PATH=" + Shell.quote(scratch.toString()) + ":$PATH; " + prelude + commandLine);
          }

          @Override
          public void reset() {}

          @Override
          public void close() {}
        };
    Duration second = Duration.ofSeconds(1);
    SiteClient login =
        new SiteClient(
            transport,
            new LoginSettings(
                state().toString(), false, second, second, 1, 1, 30, Duration.ofSeconds(3)),
            InitBundle.read(init),
            this,
            () -> now);
    login.stepAll();
    return login;
  }

  private void program(String name, String body) throws IOException {
    Files.setPosixFilePermissions(
        Files.writeString(scratch.resolve(name), "#!/bin/sh\n" + body),
        PosixFilePermissions.fromString("rwx------"));
  }

  private RemoteSnapshot operation(SiteClient login, String name, RemoteOperation operation) {
    JobDirectory job = new JobDirectory(state().toString(), "lab." + name + ".0");
    now = now.plusSeconds(20);
    login.want(job.key(), login.track(job, false), operation);
    login.stepAll();
    return login.track(job, false);
  }

  private void age(Path file) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(31))));
  }

  @Test
  void theInitIsCopiedOnceForEachVersionAndAgainIfItIsDamaged() throws IOException {
    Path copy = Path.of(login("one").facts().initDir(), "any", "program");
    login("one");
    assertThat(verbs).containsOnlyOnce("install_init");

    Files.writeString(copy, "damaged");
    login("one");

    assertThat(copy).hasContent("one");
    assertThat(Path.of(login("two").facts().initDir(), "any", "program"))
        .hasContent("two")
        .isNotEqualTo(copy);
  }

  @Test
  void stagingNeverTouchesADirectoryThatIsThereOrARunIdThatIsSpent() throws IOException {
    SiteClient login = login("");
    assertThat(operation(login, "a", STAGE).record().secrets()).isTrue();
    Path log = Files.writeString(state().resolve("jobs/lab.a.0/logs/slurm.log"), "output");
    operation(login, "b", new RemoteOperation.Discard());

    operation(login, "a", STAGE);

    assertThat(log).hasContent("output");
    assertThat(operation(login, "b", STAGE).record().present()).isFalse();
  }

  @Test
  void aPurgedStateDirectoryIsMadeAgain() throws IOException {
    SiteClient login = login("one");
    Files.move(state(), scratch.resolve("purged"));

    assertThat(operation(login, "a", STAGE).record().present()).isFalse();

    assertThat(operation(login, "a", STAGE).record().present()).isTrue();
    assertThat(Path.of(login.facts().initDir(), "any", "program")).hasContent("one");
  }

  @Test
  void retentionRemovesOurFilesOfLongDeletedJobsAndNeverAUsers() throws IOException {
    SiteClient login = login("");
    for (String name : List.of("bare", "results", "recent", "alive")) {
      operation(login, name, STAGE);
      Files.createFile(
          Files.createDirectories(state().resolve("jobs/lab." + name + ".0/logs/attempt-0"))
              .resolve("rank-0.log"));
    }
    Path model = Files.createFile(state().resolve("jobs/lab.results.0/model.pt"));
    Path ownLog = Files.createFile(state().resolve("jobs/lab.results.0/logs/loss.log"));
    Stream.of("bare", "results", "recent")
        .forEach(name -> operation(login, name, new RemoteOperation.Discard()));
    age(state().resolve("deleted/lab.bare.0"));
    age(state().resolve("deleted/lab.results.0"));

    login("");

    assertThat(state().resolve("jobs").toFile().list())
        .containsExactlyInAnyOrder("lab.results.0", "lab.recent.0", "lab.alive.0");
    try (Stream<Path> left = Files.walk(model.getParent())) {
      assertThat(left.filter(Files::isRegularFile)).containsExactlyInAnyOrder(model, ownLog);
    }
  }

  @Test
  void retentionRemovesOldInitsThatNoJobNames() throws IOException {
    Path unused = Path.of(login("unused").facts().initDir());
    SiteClient second = login("named");
    Path named = Path.of(second.facts().initDir());
    operation(
        second,
        "a",
        new RemoteOperation.Stage(
            Map.of(".slipway/batch", ("init=" + named).getBytes(UTF_8)), Map.of()));
    age(unused);
    age(named);

    Path current = Path.of(login("current").facts().initDir());

    assertThat(state().resolve("init").toFile().list())
        .containsExactlyInAnyOrder(
            named.getFileName().toString(), current.getFileName().toString());
  }

  @Test
  void aDirectoryOfANewerFormatIsLeftAlone() throws IOException {
    RemoteSnapshot snapshot =
        operation(
            login(""),
            "a",
            new RemoteOperation.Stage(Map.of(".slipway/format", "2\n".getBytes(UTF_8)), Map.of()));

    assertThat(snapshot.record()).isNull();
    assertThat(snapshot.blocker().reason()).isEqualTo("NewerFormat");
  }

  @Test
  void aRunningJobThatSlurmHasForgottenGetsTwoMinutesToRecordItsEnd() throws IOException {
    SiteClient login = login("");
    operation(login, "a", STAGE);
    Path own = state().resolve("jobs/lab.a.0/.slipway");
    Files.writeString(own.resolve("start"), "7\n");
    Files.writeString(
        Files.createDirectories(own.resolve("attempts/job.0")).resolve("started"), "node=n1\n");
    Files.writeString(own.resolve("submit.1"), "time=1\n");
    program("squeue", "");
    program("sacct", "");

    for (int poll = 0; poll < 3; poll++) {
      assertThat(operation(login, "a", new RemoteOperation.Look()).listing()).isNull();
    }
    assertThat(verbs).contains("accounting");

    // The polls are timed by the login node's clock, which is bash's printf.
    Path later =
        Files.writeString(
            scratch.resolve("later"),
            "printf() { if [[ $1 == time* && $2 == -1 ]]; then builtin printf \"$1\" $((EPOCHSECONDS + 121)); else builtin printf \"$@\"; fi; }");
    prelude = "export BASH_ENV=" + Shell.quote(later.toString()) + "; ";
    operation(login, "a", new RemoteOperation.Look());
    assertThat(operation(login, "a", new RemoteOperation.Look()).listing().entries()).isEmpty();
  }

  @Test
  void aHungCommandIsGivenUpAndReportedUntilTheLoginAnswersAgain() throws IOException {
    prelude = "exec sleep 600; ";
    SiteClient login = login("");
    assertThat(login.blocker().message()).contains("did not answer within 3 s");

    prelude = "echo a banner; ";

    assertThat(operation(login, "a", STAGE).record().present()).isTrue();
    assertThat(login.blocker()).isNull();
  }

  @Test
  void aRefusedLoginIsNeverTriedAgain() throws IOException {
    refusal = new LoginException(LoginException.Kind.REFUSED, "no such key", null);
    SiteClient login = login("");

    IntStream.range(0, 5).forEach(i -> operation(login, "a", STAGE));

    assertThat(starts).isOne();
    assertThat(login.blocker().reason()).isEqualTo("LoginRefused");
  }

  @Override
  public void snapshotChanged(String key) {}

  @Override
  public void healthChanged() {}

  @Override
  public void called(List<String> called, Duration took) {
    verbs.addAll(called);
  }

  @Override
  public void submitted(SbatchAnswer answer) {}
}
