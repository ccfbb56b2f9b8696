package dev.slipway.init.rendezvous;

import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.SmallFile;
import dev.slipway.init.posix.Tcp;
import dev.slipway.init.ranks.Task;
import java.io.File;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rendezvous through a file, named for the run, in a directory that all nodes share. */
final class DirectoryChannel implements Channel {
  private static final int LONGEST_QUEUE_MILLIS = 3000;
  private static final int QUEUE_LENGTH = 1024;
  private static final int CLOCK_SKEW_SECONDS = 3 * 3600;

  private final File directory;
  private final File record;
  private final Task task;

  DirectoryChannel(File directory, Task task) {
    this.directory = directory;
    this.task = task;
    record = new File(directory, "rendezvous-" + task.run().key());
    if (!directory.isDirectory() && !directory.mkdirs() && !directory.isDirectory()) {
      throw InitFailure.of(
          "--rendezvous",
          directory.getPath(),
          "expected auto, tcp, none or a directory that can be made");
    }
    if (task.rank() == 0) {
      record.delete();
    }
  }

  @Override
  public void publish(String line, Deadline deadline) {
    SmallFile.publish(record, System.nanoTime() + " " + line + "\n");
  }

  /**
   * Of the tasks that wait on one node, only one watches the file system. It holds a loopback port
   * as a lock, which needs no writable directory, and the others sleep in that port's queue.
   */
  @Override
  public String fetch(Deadline deadline) {
    String waitingFor = "rank 0 to publish the coordinator in " + record;
    int lock = PortRange.LOCK.port(task.run().seed() + task.node(), 0);
    String line = look(deadline);
    while (line == null) {
      try (Tcp unused = Tcp.listen(lock, true, QUEUE_LENGTH)) {
        while ((line = look(deadline)) == null) {
          deadline.pause(waitingFor);
        }
      } catch (IOException taken) {
        queue(lock, deadline);
        line = look(deadline);
        if (line == null) {
          deadline.pause(waitingFor);
        }
      }
    }
    return line;
  }

  private static void queue(int lock, Deadline deadline) {
    try (Tcp socket = Tcp.connect("127.0.0.1", lock, deadline.millis(LONGEST_QUEUE_MILLIS))) {
      socket.isReady(deadline.millis(LONGEST_QUEUE_MILLIS));
    } catch (IOException expected) {
      // The watcher has let go, or the port is a stranger's: either way it is time to look.
    }
  }

  /** A client may remember "no such file" for a minute, so only a listed name is opened. */
  private @Nullable String look(Deadline deadline) {
    String[] names = directory.list();
    if (names != null && !List.of(names).contains(record.getName())) {
      return null;
    }
    String text = SmallFile.orEmpty(record);
    if (text.isEmpty() || isStale(text, deadline)) {
      return null;
    }
    return text.substring(text.indexOf(' ') + 1);
  }

  /**
   * A record is stale if it is older than any wait for it, since job ids are reused in the end.
   * Where runs share a key, it is also stale if this rank has had it before.
   */
  private boolean isStale(String text, Deadline deadline) {
    long ageSeconds = (System.currentTimeMillis() - record.lastModified()) / 1000;
    if (task.run().unique()) {
      return ageSeconds > deadline.seconds() + CLOCK_SKEW_SECONDS;
    }
    File taken = new File(directory, record.getName() + ".taken-" + task.rank());
    if (ageSeconds > deadline.seconds() || SmallFile.orEmpty(taken).equals(text)) {
      return true;
    }
    SmallFile.publish(taken, text);
    return false;
  }
}
