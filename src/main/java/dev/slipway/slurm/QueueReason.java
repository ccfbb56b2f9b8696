package dev.slipway.slurm;

import java.util.List;

/** Slurm's reason why a job waits, as one CamelCase word and in plain words. */
public record QueueReason(String word, String meaning) {

  /** By the start of Slurm's word; the first match counts. */
  private static final List<QueueReason> KNOWN =
      List.of(
          new QueueReason("Priority", "jobs of higher priority are ahead of it"),
          new QueueReason("Resources", "it is next, once enough nodes are free"),
          new QueueReason(
              "DependencyNeverSatisfied", "a job that it depends on ended the wrong way"),
          new QueueReason("Dependency", "a job that it depends on has not ended"),
          new QueueReason("BeginTime", "its earliest start time has not come"),
          new QueueReason("JobHeldUser", "it is held; scontrol release lets it go"),
          new QueueReason("JobHeldAdmin", "an administrator holds it"),
          new QueueReason("JobArrayTaskLimit", "as many elements run as the array allows"),
          new QueueReason("ReqNodeNotAvail", "nodes that it needs are down, drained or reserved"),
          new QueueReason("Reservation", "its reservation has not begun"),
          new QueueReason(
              "PartitionTimeLimit", "its time limit is above the partition's, so it cannot start"),
          new QueueReason("PartitionNodeLimit", "the partition cannot give it that many nodes"),
          new QueueReason("PartitionConfig", "the partition cannot give what it asks for"),
          new QueueReason("Partition", "its partition is not running jobs"),
          new QueueReason("BadConstraints", "no node fits what it asks for"),
          new QueueReason("Licenses", "a licence that it needs is in use"),
          new QueueReason("QOS", "a limit of its quality of service is reached"),
          new QueueReason("Assoc", "a limit of its account is reached"),
          new QueueReason("Max", "a limit of its account is reached"));

  public static QueueReason of(String reason) {
    if (reason.isEmpty() || reason.equals("None")) {
      return new QueueReason("Submitted", "the scheduler has not looked at it yet");
    }
    if (reason.startsWith("launch failed")) {
      return new QueueReason(
          "JobHeld",
          "a node failed to start it, so Slurm holds it; suspend and resume it to try again");
    }
    String word = reason.split(",", -1)[0];
    if (!word.matches("[A-Z][A-Za-z0-9]*")) {
      // Some reasons are sentences already.
      return new QueueReason(
          reason.contains("held") ? "JobHeld" : "Waiting", "it cannot start yet");
    }
    return new QueueReason(
        word,
        KNOWN.stream()
            .filter(known -> word.startsWith(known.word))
            .map(QueueReason::meaning)
            .findFirst()
            .orElse("it cannot start yet"));
  }
}
