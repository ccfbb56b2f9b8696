package dev.slipway.site.gate;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.remote.SourceOrigin;
import dev.slipway.run.JobDirectory;
import dev.slipway.site.JobCall;
import dev.slipway.slurm.SbatchAnswer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Stream;

/** How each call about a run is spelt for the gate; gate/verbs.sh lists what it takes. */
final class Verbs {
  private Verbs() {}

  static List<String> of(JobCall call) {
    JobDirectory run = call.directory();
    if (call instanceof JobCall.Submit submit) {
      String seconds = "" + SbatchAnswer.TIMEOUT.toSeconds();
      return words("submit", run, List.of("" + submit.claim(), seconds, submit.dependency()));
    }
    if (call instanceof JobCall.Mark mark) {
      return words("mark", run, List.of(lowerCase(mark.halt())));
    }
    if (call instanceof JobCall.Control control) {
      List<String> actions = new ArrayList<>();
      new TreeMap<>(control.targets())
          .forEach(
              (action, targets) -> {
                actions.add(lowerCase(action));
                actions.addAll(targets);
              });
      return words("control", run, actions);
    }
    if (call instanceof JobCall.Update update) {
      return words("update", run, update.changes().stream().flatMap(Verbs::words).toList());
    }
    if (call instanceof JobCall.Resume resume) {
      return words("resume", run, resume.targets());
    }
    if (call instanceof JobCall.Finish finish) {
      return words("finish", run, List.of(finish.verdict()));
    }
    if (call instanceof JobCall.Disown disown) {
      return words("disown_run", run, List.of("" + disown.retentionDays()));
    }
    if (call instanceof JobCall.Discard) {
      return words("discard", run, List.of());
    }
    return words(call instanceof JobCall.Reclaim ? "reclaim" : "look", run, List.of());
  }

  static List<String> unpack(JobDirectory run, SourceOrigin origin) {
    return origin instanceof SourceOrigin.Commit git
        ? words(
            "check_out",
            run,
            List.of(
                git.url(), git.revision(), git.credential(), git.privateKey(), git.knownHosts()))
        : words("unpack_snapshot", run, List.of(hex(((SourceOrigin.Snapshot) origin).digest())));
  }

  static String hex(String digest) {
    return digest.substring(digest.indexOf(':') + 1);
  }

  private static List<String> words(String verb, JobDirectory run, List<String> more) {
    return Stream.concat(Stream.of(verb, run.stateDir(), run.key()), more.stream()).toList();
  }

  private static Stream<String> words(JobCall.Change change) {
    return Stream.of(
        change.option().option(),
        change.value(),
        String.join(",", change.targets()),
        requireNonNullElse(change.refusal(), ""));
  }

  private static String lowerCase(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
