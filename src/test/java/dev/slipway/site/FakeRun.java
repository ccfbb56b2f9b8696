package dev.slipway.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.run.ChangeableOption;
import dev.slipway.run.Fields;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.JobOptions;
import dev.slipway.run.JobRecord;
import dev.slipway.site.gate.JobRecordBuilder;
import dev.slipway.slurm.SbatchAnswer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A run's directory, in memory. */
public final class FakeRun {
  public final JobDirectory directory;
  public final List<SbatchAnswer> answers = new ArrayList<>();
  public final Map<Integer, Integer> results = new HashMap<>();

  /** By element, which is -1 for a job that is no array. */
  public final Map<Integer, List<JobRecord.Attempt>> attempts = new TreeMap<>();

  final Map<ChangeableOption, String> updates = new HashMap<>();
  final Map<ChangeableOption, JobOptions.Refused> refusals = new HashMap<>();

  public Map<String, byte[]> files = Map.of();
  public boolean deleted;
  public boolean secrets;
  public boolean cancelled;
  public boolean suspended;
  public boolean news;
  public Instant claimedAt;
  public Instant orphanedAt;
  public int returned;
  public String start;
  public String verdict;
  public JobRecord.Attempt firstFailure;

  public FakeRun(JobDirectory directory) {
    this.directory = directory;
  }

  public String text(String file) {
    return files.containsKey(file) ? new String(files.get(file), UTF_8) : null;
  }

  public boolean claimStart(String holder) {
    start = start == null && !files.isEmpty() ? holder : start;
    return holder.equals(start);
  }

  void removeRecords() {
    files = Map.of();
    answers.clear();
    attempts.clear();
    start = null;
    verdict = null;
  }

  JobOptions options() {
    Map<ChangeableOption, String> inForce = new HashMap<>();
    Fields staged = Fields.parse(requireNonNullElse(text("arguments"), "").replace('\0', '\n'));
    for (ChangeableOption option : ChangeableOption.values()) {
      inForce.compute(
          option, (any, none) -> updates.getOrDefault(option, staged.text("--" + option.option())));
    }
    return new JobOptions(inForce, Map.copyOf(refusals), !updates.isEmpty());
  }

  JobRecord read() {
    int claims = answers.size();
    JobRecord.Claim claim =
        claims == 0
            ? null
            : new JobRecord.Claim(
                claims,
                claimedAt,
                answers.get(claims - 1),
                answers.subList(0, claims - 1).stream().anyMatch(SbatchAnswer::mayHaveLanded),
                returned == claims);
    JobRecord.Attempt any =
        attempts.values().stream().findFirst().map(its -> its.get(its.size() - 1)).orElse(null);
    List<JobRecord.Attempt> all = attempts.getOrDefault(-1, List.of());
    return JobRecordBuilder.builder()
        .present(!files.isEmpty())
        .deleted(deleted)
        .secrets(secrets)
        .suspended(suspended)
        .claim(claim)
        .start(start)
        .attempt(firstFailure != null ? firstFailure : any)
        .indices(text("indices"))
        .results(Map.copyOf(results))
        .verdict(verdict == null ? null : Fields.parse(verdict))
        .options(options())
        .specDigest(Fields.parse(requireNonNullElse(text(OwnedRun.RECORD), "")).text("spec"))
        .earlier(
            List.copyOf(all.subList(Math.max(0, all.size() - 20), Math.max(0, all.size() - 1))))
        .build();
  }
}
