package dev.slipway.site.sessions;

import dev.slipway.attempt.Cause;
import dev.slipway.run.Fields;
import dev.slipway.run.JobDirectory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One attempt, as its records have it.
 *
 * @param index null unless it is of an array's element
 * @param cause null while it runs
 * @param waitSeconds how long it held back its tasks, for a lease or a crash loop
 * @param silentSeconds how long it had hung when the watchdog fired
 */
public record AttemptSummary(
    @Nullable Integer index,
    int number,
    @Nullable Cause cause,
    @Nullable Integer exitCode,
    @Nullable Integer rank,
    @Nullable String node,
    @Nullable String nodeList,
    @Nullable String startTime,
    @Nullable String endTime,
    @Nullable Integer waitSeconds,
    @Nullable Integer silentSeconds) {

  private static final Pattern LINE =
      Pattern.compile("(?:job|([0-9]{1,9}))\\.([0-9]{1,9})/(started|ended):(.*)");

  private record Id(int index, int number) {}

  /** By element, and then in the order in which they ran. */
  public static List<AttemptSummary> read(RemoteFiles files, JobDirectory job) throws IOException {
    Map<Id, Map<String, StringBuilder>> records =
        new TreeMap<>(Comparator.comparing(Id::index).thenComparing(Id::number));
    for (String line : files.attempts(job)) {
      Matcher field = LINE.matcher(line);
      if (field.matches()) {
        Id id =
            new Id(
                field.group(1) == null ? -1 : Integer.parseInt(field.group(1)),
                Integer.parseInt(field.group(2)));
        records
            .computeIfAbsent(id, any -> new HashMap<>())
            .computeIfAbsent(field.group(3), any -> new StringBuilder())
            .append(field.group(4))
            .append('\n');
      }
    }
    List<AttemptSummary> attempts = new ArrayList<>();
    records.forEach(
        (id, texts) -> {
          Fields started = Fields.parse(String.valueOf(texts.get("started")));
          Fields ended = Fields.parse(String.valueOf(texts.get("ended")));
          attempts.add(
              new AttemptSummary(
                  id.index < 0 ? null : id.index,
                  id.number,
                  Cause.named(ended.text("cause")),
                  ended.number("exitCode"),
                  ended.number("rank"),
                  ended.text("node"),
                  started.text("nodeList"),
                  Objects.toString(started.time("time"), null),
                  Objects.toString(ended.time("time"), null),
                  started.number("wait"),
                  ended.number("silentSeconds")));
        });
    return attempts;
  }
}
