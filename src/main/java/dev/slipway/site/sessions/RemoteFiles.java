package dev.slipway.site.sessions;

import dev.slipway.run.JobDirectory;
import dev.slipway.site.LoginException;
import dev.slipway.site.gate.Gate;
import dev.slipway.site.gate.GateChannel;
import dev.slipway.site.gate.VerbRefused;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A login's files. All readers take turns on one channel, and none holds it while its own client is
 * slow, so any number of them cost the login the same.
 */
public final class RemoteFiles {
  /** The most that one read returns, and so the most that a reader holds in memory. */
  static final int CHUNK_BYTES = 2 << 20;

  static final int MOST_ENTRIES = 100_000;

  private static final int MOST_BYTES = 32 << 20;

  private final Gate gate;
  private final ReentrantLock turn = new ReentrantLock(true);
  private @Nullable GateChannel channel;

  /**
   * A part of a job's files that reading may not leave, by ".." or a link. None has the secrets.
   */
  public record Fence(JobDirectory job, Area area) {
    enum Area {
      /** All that the account can reach but Slipway's records, from its home. */
      HOME,
      WORKDIR,
      LOGS,
      /** A script's header may send its output anywhere. */
      OUTPUT,
      /** The files that {@link RemoteFiles#hold} has opened. */
      HELD
    }

    public static Fence workdir(JobDirectory job) {
      return new Fence(job, Area.WORKDIR);
    }

    public static Fence home(String stateDir) {
      return new Fence(new JobDirectory(stateDir, "none"), Area.HOME);
    }

    Fence held() {
      return new Fence(job, Area.HELD);
    }

    List<String> call(String verb, Object... more) {
      return Stream.concat(
              Stream.of(verb, job.stateDir(), job.key(), area.name().toLowerCase(Locale.ROOT)),
              Stream.of(more).map(String::valueOf))
          .toList();
    }
  }

  /**
   * Something under a listed path.
   *
   * @param type find's letter for it, or "?" if it cannot be read
   * @param path empty for the listed path itself
   * @param link a link's text, or else empty
   */
  public record Entry(
      char type, boolean executable, long size, long modified, String path, String link) {
    Entry at(String other) {
      return new Entry(type, executable, size, modified, other, link);
    }

    Entry withSize(long other) {
      return new Entry(type, executable, other, modified, path, link);
    }

    Entry linkingTo(String text) {
      return new Entry(type, executable, size, modified, path, text);
    }

    static Entry parse(String record) {
      String[] fields = record.split(" ", 5);
      return new Entry(
          fields[0].charAt(0),
          (Integer.parseInt(fields[1], 8) & 0100) != 0,
          Long.parseLong(fields[2]),
          Long.parseLong(fields[3]),
          fields[4],
          "");
    }
  }

  private interface Reading<T> {
    T from(GateChannel channel) throws IOException;
  }

  RemoteFiles(Gate gate) {
    this.gate = gate;
  }

  /**
   * A path and what is under it, to a depth, that matches a pattern of find's; perhaps only what a
   * job changed. A folder comes before what it holds.
   */
  List<Entry> search(
      Fence fence, String path, @Nullable Integer depth, String pattern, boolean changed)
      throws IOException {
    List<String> call =
        fence.call(
            "search",
            path,
            2 * MOST_ENTRIES + 2,
            depth == null ? "" : depth,
            pattern,
            changed ? "changed" : "all");
    List<Entry> entries = new ArrayList<>();
    for (String record : ask(RemoteFiles::records, call)) {
      Entry entry = Entry.parse(record);
      // A link's text comes as the path of a record of its own.
      entries.add(
          entry.type() == 't' ? entries.remove(entries.size() - 1).linkingTo(entry.path()) : entry);
    }
    if (entries.size() > MOST_ENTRIES) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          "%s holds over %d files: ask for less".formatted(path, MOST_ENTRIES));
    }
    return entries.stream().sorted(Comparator.comparing(Entry::path)).toList();
  }

  /** Opens a file, to be read under a name in {@link Fence#held}, and describes what was opened. */
  Entry hold(Fence fence, String path, String name) throws IOException {
    return Entry.parse(
        ask(RemoteFiles::records, fence.call("search", path, 1, 0, name, "held")).get(0));
  }

  /**
   * The content of small files of a folder, by one call. One that is no longer as it was listed is
   * left out.
   *
   * @param listed by their paths from the folder
   */
  Map<String, byte[]> bundle(Fence fence, String folder, List<Entry> listed) throws IOException {
    List<String> call = new ArrayList<>(fence.call("bundle", folder));
    listed.forEach(file -> call.add(file.path()));
    return ask(
        channel -> {
          List<Entry> found = records(channel).stream().map(Entry::parse).toList();
          ByteBuffer bytes = ByteBuffer.wrap(bytes(channel));
          Map<String, byte[]> contents = new HashMap<>();
          boolean whole =
              found.size() == listed.size()
                  && found.stream().mapToLong(Entry::size).sum() == bytes.remaining();
          for (int i = 0; whole && i < found.size(); i++) {
            byte[] content = new byte[(int) found.get(i).size()];
            bytes.get(content);
            if (found.get(i).at(listed.get(i).path()).equals(listed.get(i))) {
              contents.put(listed.get(i).path(), content);
            }
          }
          return contents;
        },
        call);
  }

  /** In the account's own files, a path may name its variables, as {@code workingDir} may. */
  public String expand(Fence fence, String path) throws IOException {
    if (fence.area() != Fence.Area.HOME || !path.contains("$")) {
      return path;
    }
    return Entry.parse(
            ask(RemoteFiles::records, fence.call("search", path, 1, 0, "", "expanded")).get(0))
        .path();
  }

  /** Makes a call that is followed by bytes, and is safe to repeat. */
  void put(List<String> call, ByteBuffer bytes) throws IOException {
    ask(unused -> true, call, bytes);
  }

  /** The same for one that answers with records. */
  List<String> query(List<String> call, ByteBuffer bytes) throws IOException {
    return ask(RemoteFiles::records, call, bytes);
  }

  /** Up to {@code most} bytes, and never more than a chunk; none at the end of the file. */
  byte[] read(Fence fence, String path, long offset, long most) throws IOException {
    long count = Math.min(most, CHUNK_BYTES);
    return ask(RemoteFiles::bytes, fence.call("part", path, offset, count));
  }

  /** "SIZE ELEMENT.ATTEMPT PATH" for each output file of a script. */
  List<String> outputs(JobDirectory job, List<Integer> onlyElements) throws IOException {
    return ofElements("outputs", job, onlyElements);
  }

  /** "SIZE PATH" for each log, of all elements if none is named. */
  List<String> logs(JobDirectory job, List<Integer> onlyElements) throws IOException {
    return ofElements("logs", job, onlyElements);
  }

  private List<String> ofElements(String verb, JobDirectory job, List<Integer> onlyElements)
      throws IOException {
    List<String> call = new ArrayList<>(List.of(verb, job.stateDir(), job.key()));
    onlyElements.forEach(element -> call.add(element.toString()));
    return ask(RemoteFiles::records, call);
  }

  /** "ELEMENT.ATTEMPT/RECORD:NAME=VALUE" for each field of each attempt. */
  List<String> attempts(JobDirectory job) throws IOException {
    return ask(RemoteFiles::records, List.of("attempts", job.stateDir(), job.key()));
  }

  /** Some claims from a number on, or a part of a journal or of the elements from an offset on. */
  List<String> ledger(JobDirectory job, String what, long from) throws IOException {
    return ask(RemoteFiles::records, List.of("ledger", job.stateDir(), job.key(), what, "" + from));
  }

  private <T> T ask(Reading<T> reading, List<String> call) throws IOException {
    return ask(reading, call, null);
  }

  private <T> T ask(Reading<T> reading, List<String> call, @Nullable ByteBuffer bytes)
      throws IOException {
    turn.lock();
    try {
      try {
        return exchange(call, bytes, reading);
      } catch (Refusal | VerbRefused | LoginException | InterruptedIOException e) {
        throw e;
      } catch (IOException e) {
        // The gate ends by itself when it is idle, or when a file shrinks under it.
        return exchange(call, bytes, reading);
      }
    } finally {
      turn.unlock();
    }
  }

  private <T> T exchange(List<String> call, @Nullable ByteBuffer bytes, Reading<T> reading)
      throws IOException {
    GateChannel current =
        channel != null ? channel : gate.open(Gate.Mode.FILES, null).withRawNames();
    channel = current;
    try {
      return current.within(
          LoginAccess.ANSWER_LIMIT,
          () -> {
            send(current, call, bytes);
            Refusal.check(current.readWord(LoginAccess.LONGEST_WORD));
            return reading.from(current);
          });
    } catch (Refusal | VerbRefused e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      channel = null;
      current.close();
      throw e;
    }
  }

  /** A call's last word counts the bytes that follow it, if any do. */
  private static void send(GateChannel channel, List<String> call, @Nullable ByteBuffer bytes)
      throws IOException {
    List<String> words = new ArrayList<>(call);
    if (bytes != null) {
      words.add("" + bytes.limit());
    }
    channel.request(LoginAccess.ANSWER_LIMIT, List.of(words));
    if (bytes != null) {
      channel.stdin().write(bytes.array(), bytes.arrayOffset(), bytes.limit());
      channel.stdin().flush();
    }
  }

  private static List<String> records(GateChannel channel) throws IOException {
    List<String> records = new ArrayList<>();
    int left = MOST_BYTES;
    for (String next = channel.readWord(left); !next.isEmpty(); next = channel.readWord(left)) {
      records.add(next);
      left -= next.length();
    }
    return records;
  }

  private static byte[] bytes(GateChannel channel) throws IOException {
    byte[] bytes = new byte[Math.min(Integer.parseInt(channel.readWord(20)), CHUNK_BYTES)];
    new DataInputStream(channel.stdout()).readFully(bytes);
    return bytes;
  }
}
