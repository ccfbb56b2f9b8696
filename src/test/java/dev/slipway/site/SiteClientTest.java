package dev.slipway.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.remote.Reason;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.Fields;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.JobRecord;
import dev.slipway.site.gate.Gate;
import dev.slipway.site.gate.GateNode;
import dev.slipway.site.gate.InitBundle;
import dev.slipway.site.gate.LocalSite;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.SbatchAnswer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A login's health, and its polls. */
class SiteClientTest implements LoginListener {
  private static final JobDirectory RUN = new JobDirectory("/state", "lab.a.0123456789abcdef");

  private Instant now = Instant.EPOCH;
  private final FakeLoginNode node = new FakeLoginNode(() -> now);

  private SiteClient client(LoginNode through) {
    Duration second = Duration.ofSeconds(1);
    return new SiteClient(
        through,
        new LoginSettings("ours", "east", "/state", second, second, 1, 1, 30),
        this,
        () -> now);
  }

  private RemoteState after(SiteClient client, RemoteOperation operation) {
    now = now.plusSeconds(20);
    client.want(RUN.key(), client.track(RUN, false), operation);
    client.stepAll();
    return client.track(RUN, false);
  }

  @Test
  void aRunningJobThatSlurmHasForgottenGetsTwoMinutesToRecordItsEnd() {
    SiteClient client = client(node);
    after(client, new RemoteOperation.Stage(Map.of("format", new byte[0]), Map.of()));
    node.run(RUN).start = "7";
    node.run(RUN)
        .attempts
        .put(
            -1,
            List.of(
                new JobRecord.Attempt(0, Fields.parse(""), Fields.parse(""), null, null, null)));

    for (int seconds = 0; seconds <= 140; seconds += 20) {
      assertThat(after(client, new RemoteOperation.Look()).listing()).isNull();
    }
    assertThat(after(client, new RemoteOperation.Look()).listing().entries()).isEmpty();
  }

  @Test
  void soDoesOneWhoseStartIsReadOnlyAfterTheSearch() {
    SiteClient client = client(node);
    after(client, new RemoteOperation.Stage(Map.of("format", new byte[0]), Map.of()));
    node.run(RUN).start = "7";
    after(client, new RemoteOperation.Look());
    assertThat(after(client, new RemoteOperation.Look()).listing().entries()).isEmpty();

    Fields none = Fields.parse("");
    node.run(RUN).attempts.put(-1, List.of(new JobRecord.Attempt(0, none, none, null, null, null)));

    assertThat(after(client, new RemoteOperation.Look()).listing()).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "NODE_FAIL, 1, false",
    "NODE_FAIL, -1, false",
    "NODE_FAIL, 5, true",
    "NODE_FAIL, -3600, true",
    "CANCELLED, 1, true"
  })
  void aJobGetsFiveSecondsToOutliveItsNodesFailure(String state, int secondsAgo, boolean listed) {
    FakeLoginNode failing =
        new FakeLoginNode(() -> now) {
          @Override
          public QueueSearch queue() {
            Instant end = now.minusSeconds(secondsAgo);
            QueueEntry row =
                new QueueEntry("7", null, state, "None", 0, 0, null, end, "", "", "", RUN.batch());
            return QueueSearch.of(List.of(row), now, null);
          }
        };
    SiteClient client = client(failing);
    after(client, new RemoteOperation.Stage(Map.of("format", new byte[0]), Map.of()));
    failing.run(RUN).start = "7";
    after(client, new RemoteOperation.Look());

    assertThat(after(client, new RemoteOperation.Look()).listing() != null).isEqualTo(listed);
  }

  @Test
  void aPurgedStateDirectoryIsPreparedAgain() {
    SiteClient client = client(node);
    RemoteOperation stage = new RemoteOperation.Stage(Map.of("format", new byte[0]), Map.of());
    client.stepAll();
    node.hasInit = false;

    assertThat(after(client, stage).record()).isNull();
    assertThat(after(client, stage).record().present()).isTrue();
  }

  @Test
  void aHungLoginIsReportedUntilItAnswersAgain(@TempDir Path home) throws IOException {
    try (LocalSite site = new LocalSite(home)) {
      site.prelude = "exec sleep 600; ";
      Duration second = Duration.ofSeconds(1);
      SiteClient client =
          new SiteClient(
              site.node("", Duration.ofSeconds(3), () -> now),
              new LoginSettings("ours", "east", site.state().toString(), second, second, 1, 1, 30),
              this,
              () -> now);
      client.stepAll();
      assertThat(client.blocker().message()).contains("did not answer within 3 s");

      site.prelude = "";
      now = now.plusSeconds(20);
      client.stepAll();
      assertThat(client.blocker()).isNull();
    }
  }

  @Test
  void aRefusedLoginIsTriedAgainOnlyOnceItIsForgiven(@TempDir Path init) throws IOException {
    AtomicInteger dials = new AtomicInteger();
    RefusalGuard guard =
        new RefusalGuard(
            new Transport() {
              @Override
              public Command start(String commandLine) throws LoginException {
                dials.incrementAndGet();
                throw new LoginException(LoginException.Kind.REFUSED, "no such key", null);
              }

              @Override
              public void reset() {}

              @Override
              public void close() {}
            });
    Files.writeString(init.resolve("ARCH"), "any");
    SiteClient client =
        client(
            new GateNode(
                new Gate(guard, false, Gate.PATIENCE),
                InitBundle.read(init),
                (verbs, took) -> {},
                () -> now));

    IntStream.range(0, 5).forEach(i -> after(client, null));
    assertThat(dials).hasValue(1);
    assertThat(client.blocker().reason()).isEqualTo(Reason.LoginRefused);

    guard.forgive();
    IntStream.range(0, 5).forEach(i -> after(client, null));
    assertThat(dials).hasValue(2);
  }

  @Override
  public void stateChanged(String key) {}

  @Override
  public void healthChanged() {}

  @Override
  public void submitted(SbatchAnswer answer) {}

  @Override
  public boolean hasOtherClusters() {
    return false;
  }

  @Override
  public boolean isOrphan(OwnedRun run) {
    return false;
  }
}
