package dev.slipway.site.access;

import dev.slipway.launch.JobDirectory;
import dev.slipway.launch.Shell;
import dev.slipway.site.LoginException;
import dev.slipway.site.Transport;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A login's files. All readers take turns on one channel, and none holds it while its own client is
 * slow, so any number of them cost the login the same.
 */
public final class RemoteFiles {
  /** The most that one read returns, and so the most that a reader holds in memory. */
  static final int CHUNK_BYTES = 2 << 20;

  static final int MOST_ENTRIES = 100_000;

  private static final String SCRIPT = Shell.script("access/files.sh") + "serve\n";

  private final Transport transport;
  private final ReentrantLock turn = new ReentrantLock(true);
  private @Nullable Session session;

  /**
   * A directory that reading may not leave, by ".." or a link.
   *
   * @param secrets a directory that is refused even where it lies under the root
   */
  record Fence(String root, String secrets) {
    static Fence around(String root, JobDirectory job) {
      return new Fence(root, job.secrets().substring(0, job.secrets().lastIndexOf('/')));
    }
  }

  /**
   * Something under a listed path.
   *
   * @param type find's letter for it, or "?" if it cannot be read
   * @param path empty for the listed path itself
   */
  public record Entry(char type, boolean executable, long size, long modified, String path) {
    static Entry parse(String record) {
      String[] fields = record.split(" ", 5);
      return new Entry(
          fields[0].charAt(0),
          (Integer.parseInt(fields[1], 8) & 0100) != 0,
          Long.parseLong(fields[2]),
          Long.parseLong(fields[3]),
          fields[4]);
    }
  }

  private interface Reading<T> {
    T from(Session session) throws IOException;
  }

  RemoteFiles(Transport transport) {
    this.transport = transport;
  }

  /** A path and all under it, sorted, so that a folder comes before what it holds. */
  List<Entry> list(Fence fence, String path) throws IOException {
    List<String> records =
        ask(RemoteFiles::records, "list", fence.root(), fence.secrets(), path, MOST_ENTRIES + 1);
    if (records.size() > MOST_ENTRIES) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          "%s holds over %d files: ask for less".formatted(path, MOST_ENTRIES));
    }
    return records.stream().map(Entry::parse).sorted(Comparator.comparing(Entry::path)).toList();
  }

  /** Up to {@code most} bytes, and never more than a chunk; none at the end of the file. */
  byte[] read(Fence fence, String path, long offset, long most) throws IOException {
    long count = Math.min(most, CHUNK_BYTES);
    return ask(RemoteFiles::bytes, "part", fence.root(), fence.secrets(), path, offset, count);
  }

  /** "SIZE ELEMENT.ATTEMPT PATH" for each output file of a script. */
  List<String> outputs(JobDirectory job) throws IOException {
    return ask(RemoteFiles::records, "outputs", job.records() + "/attempts");
  }

  private <T> T ask(Reading<T> reading, Object... words) throws IOException {
    String request = Shell.words(Arrays.stream(words).map(String::valueOf).toList());
    turn.lock();
    try {
      try {
        return exchange(request, reading);
      } catch (Refusal | LoginException | InterruptedIOException e) {
        throw e;
      } catch (IOException e) {
        // The script ends by itself when it is idle, or when a file shrinks under it.
        return exchange(request, reading);
      }
    } finally {
      turn.unlock();
    }
  }

  private <T> T exchange(String request, Reading<T> reading) throws IOException {
    Session current = session != null ? session : Session.open(transport, SCRIPT, null);
    session = current;
    try {
      return current.promptly(
          () -> {
            current.send(request);
            Refusal.check(current.readRecord());
            return reading.from(current);
          });
    } catch (Refusal e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      session = null;
      current.close();
      throw e;
    }
  }

  private static List<String> records(Session session) throws IOException {
    List<String> records = new ArrayList<>();
    for (String next = session.readRecord(); !next.isEmpty(); next = session.readRecord()) {
      records.add(next);
    }
    return records;
  }

  private static byte[] bytes(Session session) throws IOException {
    byte[] bytes = new byte[Math.min(Integer.parseInt(session.readRecord()), CHUNK_BYTES)];
    new DataInputStream(session.out()).readFully(bytes);
    return bytes;
  }
}
