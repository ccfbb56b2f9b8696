package dev.slipway.site.gate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.remote.Reason;
import dev.slipway.run.ChangeableOption;
import dev.slipway.run.Fields;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.JobOptions;
import dev.slipway.run.JobRecord;
import dev.slipway.run.Tally;
import dev.slipway.run.Turn;
import dev.slipway.run.UsageCounts;
import dev.slipway.slurm.IndexSet;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.SbatchAnswer;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the reply of {@code look}. Any bytes give a record, which says if they made no sense. */
// The builder is made here, since JobRecord's own package ships in the init.
@RecordBuilder.Include(JobRecord.class)
final class Records {
  private static final Pattern ANSWER = Pattern.compile("(?s)(.*)\nexit=([0-9]{1,3})\n");

  private final Reply look;
  private @Nullable String damaged;

  private Records(Reply look) {
    this.look = look;
    damaged = look.text("damaged");
  }

  static JobRecord read(Reply look) {
    return new Records(look).read();
  }

  private JobRecord read() {
    String format = checked("format", text -> text.matches("[1-9][0-9]?"));
    String start =
        checked("start", text -> text.equals(JobRecord.NOBODY) || QueueEntry.isJobId(text));
    String indices = checked("indices", Records::areIndices);
    JobRecord.Attempt attempt = attempt();
    Fields verdict = verdict();
    Fields tally = Fields.parse(look.raw(Tally.RECORD));
    JobRecord.Kept kept = kept();
    JobRecord.Flaw flaw = damaged == null ? null : new JobRecord.Flaw.Damaged(damaged);
    if (format != null && Integer.parseInt(format) > JobDirectory.FORMAT) {
      flaw = new JobRecord.Flaw.NewerFormat(Integer.parseInt(format));
    }
    return JobRecordBuilder.builder()
        .present(format != null || flaw != null)
        .deleted(look.has("deleted"))
        .secrets(look.has("secrets"))
        .suspended(look.has("suspended"))
        .claim(claim())
        .start(start)
        .attempt(attempt)
        .indices(indices)
        .results(RecordNames.results(look))
        .verdict(verdict)
        .options(options())
        .flaw(flaw)
        .usage(
            indices != null || attempt == null
                ? RecordNames.usage(look)
                : UsageCounts.parse(attempt.ended().text("usage")))
        .source(
            look.raw("origin").matches("(sha256:)?[0-9a-f]{40,64}\n") ? look.text("origin") : null)
        .specDigest(Fields.parse(look.raw("owner")).text("spec"))
        .imageDigest(look.raw("image").matches("sha256:[0-9a-f]{64}") ? look.raw("image") : null)
        .failedAttempts(
            look.has(Tally.RECORD)
                ? requireNonNullElse(tally.number("failedAttempts"), 0)
                : RecordNames.failedAttempts(look))
        .packed(look.has(Tally.RECORD) ? new JobRecord.Packed(Tally.in(tally), tally) : null)
        .kept(kept)
        .earlier(earlier())
        .unhandled(look.has("unhandled") ? Fields.parse(look.raw("unhandled")) : null)
        .build();
  }

  private JobRecord.@Nullable Kept kept() {
    String allocation = checked(Turn.ALLOCATION, text -> Fields.parse(text).text("key") != null);
    Turn turn = Turn.in(Fields.parse(look.raw(Turn.RECORD)));
    return allocation == null
        ? null
        : new JobRecord.Kept(
            requireNonNull(Fields.parse(allocation).text("key")),
            look.has("cancelled") ? turn.cancelled() : turn);
  }

  private List<JobRecord.Attempt> earlier() {
    return look.raw("earlier")
        .lines()
        .filter(number -> number.matches("[0-9]{1,9}"))
        .map(
            number ->
                new JobRecord.Attempt(
                    Integer.parseInt(number),
                    Fields.parse(look.raw("started." + number)),
                    Fields.parse(look.raw("ended." + number)),
                    null,
                    null,
                    null))
        .toList();
  }

  /** The text of a record, or null if it is missing or damaged. */
  private @Nullable String checked(String name, Predicate<String> sound) {
    String text = look.raw(name).strip();
    if (look.has(name) && !sound.test(text)) {
      damaged = name;
      return null;
    }
    return look.has(name) ? text : null;
  }

  private static boolean areIndices(String text) {
    try {
      return IndexSet.parse(text).size() <= IndexSet.MOST_ELEMENTS;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  /** One that a full disk has cut short is none. */
  private @Nullable Fields verdict() {
    String text =
        look.raw("verdict").endsWith("\n")
            ? checked("verdict", lines -> Reason.isKnown(Fields.parse(lines).text("reason")))
            : null;
    return text == null ? null : Fields.parse(text);
  }

  private JobOptions options() {
    Map<ChangeableOption, String> inForce = new EnumMap<>(ChangeableOption.class);
    Map<ChangeableOption, JobOptions.Refused> refusals = new EnumMap<>(ChangeableOption.class);
    Fields staged = Fields.parse(look.raw("options"));
    boolean changed = false;
    for (ChangeableOption option : ChangeableOption.values()) {
      String update = look.text("update." + option.option());
      String value = update != null ? update : staged.text("--" + option.option());
      String[] refusal = look.raw("refusal." + option.option()).split("\n", 2);
      changed |= update != null;
      if (value != null) {
        inForce.put(option, value);
      }
      if (refusal.length == 2) {
        refusals.put(option, new JobOptions.Refused(refusal[0], refusal[1].strip()));
      }
    }
    return new JobOptions(inForce, refusals, changed);
  }

  /** Only the last few answers are sent, and one that is not may have been any. */
  private JobRecord.@Nullable Claim claim() {
    int latest = Integer.parseInt(look.raw("claims"));
    return latest == 0
        ? null
        : new JobRecord.Claim(
            latest,
            requireNonNullElse(Fields.parse(look.raw("claim")).time("time"), Instant.EPOCH),
            answer(latest),
            IntStream.range(1, latest).anyMatch(earlier -> answer(earlier).mayHaveLanded()),
            look.has("returned"));
  }

  private SbatchAnswer answer(int claim) {
    Matcher answer = ANSWER.matcher(look.raw("answer." + claim));
    return answer.matches()
        ? SbatchAnswer.of(Integer.valueOf(answer.group(2)), answer.group(1))
        : SbatchAnswer.of(null, "");
  }

  private JobRecord.@Nullable Attempt attempt() {
    String number = look.raw("attempt");
    if (!number.matches("[0-9]{1,9}")) {
      return null;
    }
    JobRecord.Attempt attempt =
        new JobRecord.Attempt(
            Integer.parseInt(number),
            Fields.parse(look.raw("started")),
            Fields.parse(look.raw("ended")),
            look.text("coordinator"),
            look.text("tail"),
            look.raw("element").matches("[0-9]{1,7}")
                ? Integer.valueOf(look.raw("element"))
                : null);
    if (attempt.conclusive() && attempt.cause() == null) {
      damaged = "ended";
    }
    return attempt;
  }
}
