package dev.slipway.attempt;

/** How the job's program goes on after a decision. */
public sealed interface Next {
  /**
   * Begins an attempt, and launches its workload after the wait.
   *
   * @param nodes those that it runs on; nothing stands for all
   * @param excluded the suspects that it keeps off
   */
  record Begin(int number, int waitSeconds, String nodes, String excluded) implements Next {}

  /** Launches the current attempt's workload, of which nothing has run. */
  record Launch(int waitSeconds) implements Next {}

  /**
   * Finds something out, and decides again.
   *
   * @param nodes those that a question of {@code EXCLUSION} is about
   */
  record Ask(Question question, String nodes) implements Next {}

  /** Ends the batch script. */
  record Exit(int code) implements Next {
    public static final Exit NOTHING_RAN = new Exit(AttemptDecision.NOTHING_RAN);
  }

  /** What a decision may wait for. */
  enum Question {
    /** Is a signal on its way? */
    SIGNAL,
    /** Are the tasks' records on their way, through a file system's cache? */
    RECORDS,
    /** What has Slurm in mind for this job? */
    STANDING,
    /** Which nodes are alive, and clear of the workload? */
    SURVEY,
    /** Could Slurm schedule the job without these nodes? */
    EXCLUSION,
    /** Will Slurm requeue and hold the job? It does so if it will. */
    HOLD
  }
}
