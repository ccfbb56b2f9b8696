package dev.slipway.site.gate;

import dev.slipway.remote.Reason;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.remote.SourceOrigin;
import dev.slipway.run.JobDirectory;
import dev.slipway.site.JobCall;
import dev.slipway.site.JobReply;
import dev.slipway.site.LoginNode;
import dev.slipway.site.OwnedRun;
import dev.slipway.site.QueueSearch;
import dev.slipway.site.SiteFacts;
import dev.slipway.site.UnfitAccount;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.QueueFormat;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A real login node, reached through its gate. */
public final class GateNode implements LoginNode {
  private static final Duration SLOW_WORK = Duration.ofMinutes(15);

  private final Gate gate;
  private final InitBundle init;
  private final ChannelPool channels;
  private final GateRequests requests;

  /**
   * Connects to nothing yet.
   *
   * @param meter is told of each request: the verbs that it carried out, and how long it took
   */
  public GateNode(
      Gate gate, InitBundle init, BiConsumer<List<String>, Duration> meter, InstantSource clock) {
    this.gate = gate;
    this.init = init;
    channels = new ChannelPool(gate, clock);
    requests = new GateRequests(channels, gate.patience(), meter);
  }

  @Override
  public void connect() throws IOException {
    gate.transport().connect();
  }

  @Override
  public void ping() throws IOException {
    requests.ask("ping");
  }

  @Override
  public Probe probe(String stateDir) throws IOException {
    Reply reply = requests.ask("probe", stateDir, init.digest());
    SiteFacts facts = ProbeReply.facts(reply, init.digest());
    if (reply.has("init")) {
      gate.installedIn(facts.initDir());
    }
    return new Probe(facts, reply.has("init"));
  }

  @Override
  public void installInit(SiteFacts facts) throws IOException {
    String error =
        requests
            .send(List.of(List.of("install_init", facts.initDir())), init::writeTo, SLOW_WORK)
            .get(0)
            .error();
    if (error != null) {
      throw new UnfitAccount(
          Reason.StateDirUnusable,
          "The init cannot be copied to " + facts.initDir() + ": " + error);
    }
    gate.installedIn(facts.initDir());
  }

  @Override
  public List<JobReply> stage(SiteFacts facts, List<NewRun> runs) throws IOException {
    List<String> stage = new ArrayList<>(List.of("stage", facts.stateDir(), facts.initDir()));
    runs.forEach(run -> stage.add(run.directory().key()));
    Reply staged =
        requests.send(List.of(stage), out -> Archive.of(runs, out), gate.patience()).get(0);
    if (staged.has("unprepared")) {
      return Collections.nCopies(runs.size(), new JobReply.Unprepared());
    }
    List<List<String>> looks =
        runs.stream().map(run -> Verbs.of(new JobCall.Look(run.directory()))).toList();
    return requests.send(looks).stream().map(look -> jobReply(look, staged.error())).toList();
  }

  @Override
  public List<JobReply> call(List<JobCall> calls) throws IOException {
    Map<String, List<String>> clearings = new HashMap<>();
    for (JobCall call : calls) {
      if (call instanceof JobCall.Look) {
        clearings
            .computeIfAbsent(
                call.directory().stateDir(),
                state -> new ArrayList<>(List.of("clear_spool", state)))
            .add(call.directory().key());
      }
    }
    if (!clearings.isEmpty()) {
      requests.send(List.copyOf(clearings.values()));
    }
    return calls.isEmpty()
        ? List.of()
        : requests.send(calls.stream().map(Verbs::of).toList()).stream()
            .map(reply -> jobReply(reply, reply.error()))
            .toList();
  }

  @Override
  public List<String> news(String stateDir) throws IOException {
    return requests.ask("list_spool", stateDir).raw("keys").lines().toList();
  }

  @Override
  public FetchedFile fetch(RemoteOperation.Fetch script) throws IOException {
    Reply reply =
        requests.ask("fetch", script.workingDir(), script.path(), "" + script.mostBytes());
    return new FetchedFile(reply.has("script") ? reply.raw("script") : null, reply.raw("missing"));
  }

  @Override
  public JobReply.Made unpack(JobDirectory run, SourceOrigin origin) throws IOException {
    return lookAfter(
        run,
        requests.send(List.of(Verbs.unpack(run, origin)), null, SLOW_WORK).get(0).text("problem"));
  }

  @Override
  public JobReply takeOver(JobDirectory run, RemoteOperation.TakeOver earlier) throws IOException {
    List<String> call =
        new ArrayList<>(List.of("take_over", run.stateDir(), run.key(), earlier.earlierKey()));
    call.addAll(earlier.live());
    Reply reply = requests.send(List.of(call), null, SLOW_WORK).get(0);
    return reply.has("busy")
        ? new JobReply.Busy(reply.raw("busy"))
        : lookAfter(run, reply.has("problem") ? reply.raw("problem") : reply.error());
  }

  private JobReply.Made lookAfter(JobDirectory run, @Nullable String problem) throws IOException {
    Reply look = requests.send(List.of(Verbs.of(new JobCall.Look(run)))).get(0);
    return new JobReply.Made(Records.read(look), false, problem);
  }

  @Override
  public void sweepSources(SiteFacts facts, int days, Set<String> namedSnapshots)
      throws IOException {
    List<String> call = new ArrayList<>(List.of("sweep_sources", facts.stateDir(), "" + days));
    namedSnapshots.forEach(digest -> call.add(Verbs.hex(digest)));
    requests.send(List.of(call), null, SLOW_WORK);
  }

  @Override
  public QueueSearch queue() throws IOException {
    return search(requests.ask("queue", QueueFormat.SQUEUE), QueueFormat::squeue);
  }

  @Override
  public QueueSearch accounting(List<String> jobIds) throws IOException {
    return accounting("--jobs=" + String.join(",", jobIds));
  }

  @Override
  public QueueSearch accounting(Duration since) throws IOException {
    return accounting("--starttime=now-" + since.toHours() + "hours");
  }

  @Override
  public List<OwnedRun> runsOf(String owner, String stateDir) throws IOException {
    return requests
        .send(List.of(List.of("owners", stateDir, owner)), null, SLOW_WORK)
        .get(0)
        .raw("owners")
        .lines()
        .map(line -> line.split(" ", 3))
        .map(run -> new OwnedRun(new JobDirectory(stateDir, run[0]), run[1], run[2].equals("yes")))
        .toList();
  }

  @Override
  public void sweep(SiteFacts facts, int days) throws IOException {
    requests.send(
        List.of(List.of("sweep", facts.stateDir(), "" + days, init.digest())), null, SLOW_WORK);
  }

  @Override
  public void tend() {
    channels.tend();
  }

  @Override
  public void renew() {
    channels.renew();
  }

  @Override
  public void reset() {
    channels.renew();
    gate.transport().reset();
  }

  private QueueSearch accounting(String selection) throws IOException {
    return search(
        requests.ask("accounting", QueueFormat.SACCT, QueueFormat.FIELD_END, selection),
        QueueFormat::sacct);
  }

  private static QueueSearch search(Reply reply, Function<String, List<QueueEntry>> format) {
    Instant takenAt = Instant.ofEpochSecond(Long.parseLong(reply.raw("time")));
    try {
      return QueueSearch.of(format.apply(reply.raw("rows")), takenAt, reply.error());
    } catch (IllegalArgumentException e) {
      return QueueSearch.of(List.of(), takenAt, e.getMessage());
    }
  }

  private static JobReply jobReply(Reply reply, @Nullable String error) {
    return reply.has("postponed")
        ? new JobReply.Postponed()
        : new JobReply.Made(Records.read(reply), reply.has("submitted"), error);
  }
}
