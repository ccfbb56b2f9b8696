package dev.slipway.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.ChangeableOption;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.JobOptions;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.SbatchAnswer;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the scheduling of work may count on, of the real login node and of the fake alike. */
public interface LoginNodeContract {
  LoginNode node();

  /** One that no other test uses, with no expansion in it. */
  String stateDir();

  /** Leaves a mark in the spool, as a job does. */
  void tellNews(JobDirectory run);

  private SiteFacts facts() throws IOException {
    LoginNode.Probe probe = node().probe(stateDir());
    if (!probe.initIntact()) {
      node().installInit(probe.facts());
    }
    return probe.facts();
  }

  private JobDirectory run(String name) {
    return new JobDirectory(
        stateDir(), "lab." + name + "." + DigestUtils.sha256Hex(stateDir()).substring(0, 16));
  }

  /** A job that never starts. An option --array must come first. */
  private List<LoginNode.NewRun> files(JobDirectory run, String... options) {
    Map<String, byte[]> records = new HashMap<>();
    String arguments =
        Stream.concat(Stream.of(options), Stream.of("--begin=now+3600", run.batch()))
            .collect(joining("\0", "", "\0"));
    records.put("arguments", arguments.getBytes(UTF_8));
    records.put("batch", "#!/bin/sh\n".getBytes(UTF_8));
    records.put("format", (JobDirectory.FORMAT + "\n").getBytes(UTF_8));
    records.put(OwnedRun.RECORD, OwnedRun.record("ours", "train", "digest"));
    if (arguments.startsWith("--array=")) {
      records.put("indices", options[0].substring("--array=".length()).getBytes(UTF_8));
    }
    return List.of(
        new LoginNode.NewRun(run, new RemoteOperation.Stage(records, Map.of("env", new byte[1]))));
  }

  private JobDirectory staged(String name, String... options) throws IOException {
    node().stage(facts(), files(run(name), options));
    return run(name);
  }

  private JobReply.Made make(JobCall call) throws IOException {
    JobReply.Made made = (JobReply.Made) node().call(List.of(call)).get(0);
    assertThat(made.error()).isNull();
    return made;
  }

  private JobRecord look(JobDirectory run) throws IOException {
    return make(new JobCall.Look(run)).record();
  }

  private List<String> targets(JobDirectory run) throws IOException {
    return QueueEntry.targets(node().queue().of(run), row -> true);
  }

  private void control(JobDirectory run, JobCall.SlurmAction action) throws IOException {
    make(new JobCall.Control(run, Map.of(action, targets(run))));
  }

  @Test
  default void nothingIsStagedBeforeTheInitIsThere() throws IOException {
    LoginNode.Probe probe = node().probe(stateDir());

    assertThat(probe.initIntact()).isFalse();
    assertThat(node().stage(probe.facts(), files(run("early"))))
        .containsExactly(new JobReply.Unprepared());
    node().installInit(probe.facts());
    assertThat(node().probe(stateDir()).initIntact()).isTrue();
  }

  @Test
  default void stagingNeverTouchesARunThatIsThereOrAnIdThatIsSpent() throws IOException {
    JobDirectory first = staged("first");
    make(new JobCall.Finish(first, "reason=Lost\n"));
    make(new JobCall.Discard(run("spent")));

    assertThat(look(staged("first", "--array=0-3")))
        .matches(record -> record.present() && record.indices() == null && !record.secrets());
    assertThat(look(staged("spent"))).matches(record -> record.deleted() && !record.present());
  }

  @Test
  default void aClaimCallsSbatchOnceAndItsJobIsFoundByItsRun() throws IOException {
    JobDirectory run = staged("once");

    JobReply.Made first = make(new JobCall.Submit(run, 1, ""));
    JobReply.Made again = make(new JobCall.Submit(run, 1, ""));

    String id = ((SbatchAnswer.Accepted) first.record().claim().answer()).jobId();
    assertThat(List.of(first.calledSbatch(), again.calledSbatch())).containsExactly(true, false);
    assertThat(node().queue().of(run))
        .singleElement()
        .matches(row -> row.jobId().equals(id) && row.waiting());
    assertThat(make(new JobCall.Submit(run, 2, "")).record().claim().contested()).isTrue();
    control(run, JobCall.SlurmAction.CANCEL);
    assertThat(node().queue().of(run)).hasSize(2).allMatch(QueueEntry::ended);
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> node().accounting(List.of(id)).of(run).size() == 1);
    await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () ->
                node().accounting(Duration.ofHours(1)).of(run).stream()
                    .allMatch(QueueEntry::ended));
  }

  @Test
  default void aRefusalIsRecordedInSlurmsWords() throws IOException {
    JobRecord record =
        make(new JobCall.Submit(staged("refused", "--partition=nowhere"), 1, "")).record();

    assertThat(((SbatchAnswer.Refused) record.claim().answer()).why())
        .contains("invalid partition");
    assertThat(record.mayBeInSlurm()).isFalse();
  }

  @ParameterizedTest
  @EnumSource(RemoteOperation.Halt.class)
  default void aMarkedRunIsNotSubmitted(RemoteOperation.Halt halt) throws IOException {
    JobDirectory run = staged("marked");

    JobRecord marked = make(new JobCall.Mark(run, halt)).record();

    assertThat(marked.suspended()).isEqualTo(halt == RemoteOperation.Halt.SUSPEND);
    assertThat(marked.start())
        .isEqualTo(halt == RemoteOperation.Halt.CANCEL ? JobRecord.NOBODY : null);
    assertThat(make(new JobCall.Submit(run, 1, "")).calledSbatch()).isFalse();
  }

  @Test
  default void anArrayWithStepsIsHeldReleasedAndCancelled() throws IOException {
    JobDirectory run = staged("array", "--array=0-600:2");
    make(new JobCall.Submit(run, 1, ""));

    make(new JobCall.Mark(run, RemoteOperation.Halt.SUSPEND));
    control(run, JobCall.SlurmAction.HOLD);
    assertThat(node().queue().of(run)).isNotEmpty().allMatch(QueueEntry::held);
    assertThat(make(new JobCall.Resume(run, targets(run))).record().suspended()).isFalse();
    assertThat(node().queue().of(run)).isNotEmpty().noneMatch(QueueEntry::held);
    control(run, JobCall.SlurmAction.CANCEL);
    assertThat(node().queue().of(run)).isNotEmpty().allMatch(QueueEntry::ended);
  }

  @Test
  default void aChangeReachesSbatchOrSlurmAndItsOutcomeIsRecorded() throws IOException {
    JobDirectory run = staged("moved", "--partition=main");
    assertThat(look(run).options())
        .isEqualTo(new JobOptions(Map.of(ChangeableOption.PARTITION, "main"), Map.of(), false));

    move(run, "urgent", null);
    make(new JobCall.Submit(run, 1, ""));
    assertThat(node().queue().of(run)).extracting(QueueEntry::partition).containsExactly("urgent");
    assertThat(move(run, "nowhere", null).refusal(ChangeableOption.PARTITION, "nowhere"))
        .contains("Invalid partition");
    assertThat(move(run, "main", "not sent").refusal(ChangeableOption.PARTITION, "main"))
        .isEqualTo("not sent");
    assertThat(node().queue().of(run)).extracting(QueueEntry::partition).containsExactly("urgent");
    assertThat(move(run, "main", null).inForce()).containsEntry(ChangeableOption.PARTITION, "main");
    assertThat(node().queue().of(run)).extracting(QueueEntry::partition).containsExactly("main");
    control(run, JobCall.SlurmAction.CANCEL);
  }

  private JobOptions move(JobDirectory run, String partition, String refusal) throws IOException {
    JobCall.Change change =
        new JobCall.Change(ChangeableOption.PARTITION, partition, targets(run), refusal);
    return make(new JobCall.Update(run, List.of(change))).record().options();
  }

  @Test
  default void theFirstVerdictStandsAndBarsAnyStart() throws IOException {
    JobDirectory run = staged("ended");
    assertThat(look(run).secrets()).isTrue();
    assertThat(look(run).specDigest()).isEqualTo("digest");

    make(new JobCall.Finish(run, "reason=Lost\n"));
    JobRecord record = make(new JobCall.Finish(run, "reason=Completed\n")).record();

    assertThat(record.verdict().text("reason")).isEqualTo("Lost");
    assertThat(record.start()).isEqualTo(JobRecord.NOBODY);
    assertThat(record.secrets()).isFalse();
  }

  @Test
  default void newsLastsUntilItsRunIsLookedAt() throws IOException {
    JobDirectory run = staged("news");
    tellNews(run);

    assertThat(node().news(stateDir())).containsExactly(run.key());
    look(run);
    assertThat(node().news(stateDir())).isEmpty();
  }

  @Test
  default void anOrphanKeepsItsIdForTheDaysOfRetentionUnlessItWasNeverSubmitted()
      throws IOException {
    JobDirectory run = staged("orphan", "--partition=nowhere");
    make(new JobCall.Submit(run, 1, ""));

    assertThat(make(new JobCall.Disown(staged("unsent"), 30)).record())
        .matches(record -> !record.present() && !record.secrets() && !record.deleted());
    assertThat(make(new JobCall.Disown(run, 30)).record())
        .matches(record -> record.present() && !record.secrets() && !record.deleted());
    assertThat(node().runsOf("theirs", stateDir())).isEmpty();
    assertThat(node().runsOf("ours", stateDir())).containsExactly(new OwnedRun(run, "train", true));
    make(new JobCall.Reclaim(run));
    assertThat(node().runsOf("ours", stateDir()))
        .containsExactly(new OwnedRun(run, "train", false));
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> make(new JobCall.Disown(run, 0)).record().deleted());
    node().sweep(facts(), 30);
    assertThat(look(run).present()).isTrue();
    node().sweep(facts(), 0);
    assertThat(look(run).present()).isFalse();
  }

  @Test
  default void aScriptThatIsMissingIsNamed() throws IOException {
    LoginNode.FetchedFile script = node().fetch(new RemoteOperation.Fetch("~", "/no/such.sh", 100));

    assertThat(script.base64()).isNull();
    assertThat(script.problem()).contains("/no/such.sh does not exist");
  }
}
