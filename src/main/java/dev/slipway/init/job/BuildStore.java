package dev.slipway.init.job;

import java.io.IOException;
import java.util.List;

/**
 * The builds of one recipe, in a folder that all nodes share. Whoever makes the next numbered
 * folder builds there, and the others wait. No folder is used twice and no lock is needed, so a
 * builder that dies or is only slow harms nobody.
 */
final class BuildStore {
  static final long HEARTBEAT_MILLIS = 5000;

  private static final long SILENCE_MILLIS = 60_000;
  private static final int MOST_BYTES = 1 << 16;

  private final Disk disk;
  private final String folder;
  private final String run;

  /** The build that is being waited for, its last sign of life, and when that was first seen. */
  private int watched;

  private String heartbeat = "";
  private long heardAt;

  /** What a job that needs the build is to do. */
  sealed interface State {}

  /** It is finished, in this folder. */
  record Ready(String output) implements State {}

  /** It has failed for this run, or while this run waited for it. */
  record Failed(String message, String lastLines) implements State {}

  /** Another job is at it. */
  record UnderWay() implements State {}

  /** It is this job's to make, in this folder. */
  record Ours(String claim) implements State {}

  BuildStore(Disk disk, String folder, String run) {
    this.disk = disk;
    this.folder = folder;
    this.run = run;
  }

  static String output(String claim) {
    return claim + "/out";
  }

  State look(long millis) throws IOException {
    disk.makeDirectories(folder);
    disk.write(folder + "/used", 0, "\n");
    List<String> numbers = disk.refresh(folder, "");
    int latest = 0;
    List<String> marks = List.of();
    while (numbers.contains(String.valueOf(latest + 1))) {
      marks = disk.refresh(claim(++latest), "");
      if (marks.contains("done") && marks.contains("out")) {
        return new Ready(output(claim(latest)));
      }
    }
    if (marks.contains("failed")) {
      String[] failure = disk.read(claim(latest) + "/failed", 0, MOST_BYTES).split("\n", 3);
      if (failure.length == 3 && (watched == latest || failure[0].equals(run))) {
        return new Failed(failure[1], failure[2]);
      }
    } else if (latest > 0
        && !marks.contains("abandoned")
        && !marks.contains("done")
        && lives(latest, millis)) {
      return new UnderWay();
    }
    if (disk.claimDirectory(claim(latest + 1))) {
      return new Ours(claim(latest + 1));
    }
    return lives(latest + 1, millis) ? new UnderWay() : look(millis);
  }

  void beat(String claim, long millis) throws IOException {
    disk.write(claim + "/alive", 0, millis + "\n");
  }

  void finish(String claim) throws IOException {
    disk.write(claim + "/done", 0, "");
  }

  void fail(String claim, Failed failure) throws IOException {
    disk.write(claim + "/failing", 0, run + "\n" + failure.message() + "\n" + failure.lastLines());
    disk.rename(claim + "/failing", claim + "/failed");
  }

  /** Lets another job start at once. */
  void abandon(String claim) throws IOException {
    disk.write(claim + "/abandoned", 0, "");
  }

  /** By our own clock, since the builder's may differ. */
  private boolean lives(int number, long millis) {
    String latest = disk.read(claim(number) + "/alive", 0, MOST_BYTES);
    if (number != watched || !latest.equals(heartbeat)) {
      watched = number;
      heartbeat = latest;
      heardAt = millis;
    }
    return millis - heardAt < SILENCE_MILLIS;
  }

  private String claim(int number) {
    return folder + "/" + number;
  }
}
