package dev.slipway.run.pack;

import dev.slipway.run.LogNames;

/** The process that runs elements on one node, in one attempt of one allocation. */
public record WorkerName(int allocation, int attempt, int rank) {
  static WorkerName parse(String text) {
    String[] parts = text.split("\\.", -1);
    if (parts.length != 3) {
      throw new IllegalArgumentException(text + " is no worker");
    }
    return new WorkerName(
        Integer.parseInt(parts[0]), Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
  }

  /** Its journal's name in the ledger's folder. */
  public String journal() {
    return "journal." + this;
  }

  /** Its log, which has its elements' output, from the run's folder of logs. */
  public String log() {
    return LogNames.ofAllocation(allocation, attempt) + "/" + LogNames.ofTask(rank, null);
  }

  @Override
  public String toString() {
    return allocation + "." + attempt + "." + rank;
  }
}
