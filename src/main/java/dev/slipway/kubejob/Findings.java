package dev.slipway.kubejob;

import dev.slipway.lifecycle.JobEvent;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What the translation of one Job has to tell its owner. */
final class Findings {
  /** Each as "field: why". */
  final Set<String> refusals = new LinkedHashSet<>();

  /** Fields that were ignored, and could matter. */
  final Set<String> ignored = new LinkedHashSet<>();

  /** Each as "volume is path". */
  final Set<String> mapped = new LinkedHashSet<>();

  /** Whether an entry of the SlurmCluster was looked for, and not found. */
  boolean missedAnEntry;

  List<JobEvent> events() {
    List<JobEvent> events = new ArrayList<>();
    if (!ignored.isEmpty()) {
      events.add(
          new JobEvent(
              true,
              "FieldsIgnored",
              "These have no effect on Slurm: " + String.join("; ", ignored) + "."));
    }
    if (!mapped.isEmpty()) {
      events.add(
          new JobEvent(
              false,
              "VolumesMapped",
              "On the cluster, %s. No data moves by itself: use kubectl slurm sync."
                  .formatted(String.join(", and ", mapped))));
    }
    return events;
  }
}
