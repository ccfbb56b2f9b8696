package dev.slipway.site;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.launch.BlockingCondition;
import dev.slipway.launch.Fields;
import dev.slipway.launch.JobRecord;
import dev.slipway.slurm.SbatchAnswer;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the reply of {@code look}. */
final class Records {
  private static final Pattern ANSWER = Pattern.compile("(?s)(.*)\nexit=([0-9]{1,3})\n");
  private static final Pattern RESULT = Pattern.compile("([0-9]{1,7})\\.([0-9]{1,3})");

  private Records() {}

  static JobRecord read(Reply look) {
    Map<Integer, Integer> results = new HashMap<>();
    look.raw("results")
        .lines()
        .map(RESULT::matcher)
        .filter(Matcher::matches)
        .forEach(
            result ->
                results.put(Integer.valueOf(result.group(1)), Integer.valueOf(result.group(2))));
    return new JobRecord(
        look.has("format"),
        look.has("deleted"),
        look.has("secrets"),
        look.has("suspended"),
        claim(look),
        look.text("start"),
        attempt(look),
        look.text("indices"),
        results,
        look.raw("verdict").endsWith("\n") ? Fields.parse(look.raw("verdict")) : null);
  }

  /** Why this release must leave the directory alone, if it must. */
  static @Nullable BlockingCondition foreignFormat(Reply look) {
    String format = look.text("format");
    return format == null || format.matches("[12]")
        ? null
        : BlockingCondition.outage(
            "NewerFormat",
            "The job's directory has format "
                + format
                + ", which this release cannot read; upgrade Slipway.");
  }

  static SbatchAnswer answer(JobRecord.Claim claim) {
    return SbatchAnswer.of(claim.exitCode(), claim.output());
  }

  /** Whether Slurm may have a job for this run. */
  static boolean mayBeInSlurm(JobRecord record) {
    JobRecord.Claim claim = record.claim();
    return record.winner() != null
        || (claim != null && (claim.contested() || mayHaveLanded(answer(claim))));
  }

  private static boolean mayHaveLanded(SbatchAnswer answer) {
    return answer instanceof SbatchAnswer.Accepted || answer instanceof SbatchAnswer.Unknown;
  }

  private static JobRecord.@Nullable Claim claim(Reply look) {
    int latest = Integer.parseInt(look.raw("claims"));
    Instant time = requireNonNullElse(Fields.parse(look.raw("claim")).time("time"), Instant.EPOCH);
    JobRecord.Claim claim = null;
    for (int number = 1; number <= latest; number++) {
      boolean contested = claim != null && (claim.contested() || mayHaveLanded(answer(claim)));
      Matcher answer = ANSWER.matcher(look.raw("answer." + number));
      claim =
          answer.matches()
              ? new JobRecord.Claim(
                  number, time, Integer.valueOf(answer.group(2)), answer.group(1), contested)
              : new JobRecord.Claim(number, time, null, "", contested);
    }
    return claim;
  }

  private static JobRecord.@Nullable Attempt attempt(Reply look) {
    String number = look.raw("attempt");
    if (!number.matches("[0-9]{1,9}")) {
      return null;
    }
    return new JobRecord.Attempt(
        Integer.parseInt(number),
        Fields.parse(look.raw("started")),
        Fields.parse(look.raw("ended")),
        look.text("coordinator"),
        look.text("tail"));
  }
}
