package dev.slipway.run;

import java.util.Locale;

/** The options of sbatch that may change until a job ends. */
public enum ChangeableOption {
  TIME("timeLimit"),
  PARTITION("partition"),
  QOS("qos"),
  /** Only the limit after its "%" changes. */
  ARRAY("array.maxRunning");

  private final String field;

  ChangeableOption(String field) {
    this.field = field;
  }

  /** The field of the spec that stands for it. */
  public String field() {
    return field;
  }

  /** As sbatch spells it, without dashes. */
  public String option() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether Slurm takes a change to it only while the job waits. */
  public boolean needsPendingJob() {
    return this == PARTITION || this == QOS;
  }
}
