package dev.slipway.translate;

import dev.slipway.api.JobArray;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.remote.WantedOptions;
import dev.slipway.run.ChangeableOption;
import dev.slipway.slurm.SbatchOption;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Settles the fields that may change, by the same precedence and site rules as a submission. */
public final class OptionChanges {
  private OptionChanges() {}

  /** A field that is not set asks for nothing, so one that is removed leaves the job as it is. */
  public static WantedOptions of(SlurmJobSpec job, SiteRules rules) {
    SlurmJobSpec spec = PackedArray.forSlurm(job);
    if (spec.allocation() != null) {
      String limit =
          RequestOptions.valueOf(RequestOptions.ofFields(spec.request(), "spec."), "time");
      return new WantedOptions(
          limit == null ? Map.of() : Map.of(ChangeableOption.TIME, limit), Set.of(), null);
    }
    List<SbatchOption> fields = RequestOptions.ofFields(spec.request(), "spec.");
    List<SbatchOption> settled =
        Precedence.settle(spec.request(), List.of(List.of()), rules, change -> {}).commandLine();
    Map<ChangeableOption, String> values = new EnumMap<>(ChangeableOption.class);
    Set<ChangeableOption> outranked = EnumSet.noneOf(ChangeableOption.class);
    for (ChangeableOption option : ChangeableOption.values()) {
      String own = RequestOptions.valueOf(fields, option.option());
      if (own != null && own.equals(RequestOptions.valueOf(settled, option.option()))) {
        values.put(option, own);
      } else if (own != null) {
        outranked.add(option);
      }
    }
    if (spec.array() != null) {
      values.put(ChangeableOption.ARRAY, array(spec.array()));
    }
    return new WantedOptions(values, outranked, null);
  }

  /** The value for {@code --array}. */
  static String array(JobArray array) {
    return array.selectedIndices() + (array.maxRunning() == null ? "" : "%" + array.maxRunning());
  }
}
