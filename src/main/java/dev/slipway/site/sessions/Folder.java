package dev.slipway.site.sessions;

import dev.slipway.site.gate.VerbRefused;
import dev.slipway.transfer.Glob;
import dev.slipway.transfer.RawNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Files that a user has asked for, as they were when they were listed. */
public final class Folder {
  private static final int SMALL_BYTES = 64 << 10;
  private static final int BUNDLE_FILES = 500;

  private final RemoteFiles files;
  private final RemoteFiles.Fence fence;
  private final String path;
  private final String prefix;
  private final List<RemoteFiles.Entry> entries;

  /**
   * What is asked for.
   *
   * @param path from the fence's own folder, unless it is absolute
   * @param glob whether that is a pattern
   * @param shallow whether to leave out what the folders that are found hold
   * @param changed whether to leave out the job's source, where it is as it was given
   */
  public record Selection(String path, boolean glob, boolean shallow, boolean changed) {}

  public Folder(RemoteFiles files, RemoteFiles.Fence fence, Selection wanted) throws IOException {
    this.files = files;
    this.fence = fence;
    if (!wanted.glob()) {
      path = wanted.path();
      prefix = "";
      entries = files.search(fence, path, wanted.shallow() ? 1 : null, "*", wanted.changed());
      return;
    }
    Glob glob = Glob.parse(wanted.path());
    path = glob.folder().isEmpty() ? "." : glob.folder();
    // Matches keep the folders that were typed, unless those would lead out of the copy's target.
    prefix = RawNames.staysInside(glob.folder() + "name") ? glob.folder() : "";
    Integer depth = wanted.shallow() && !glob.names().contains("**") ? glob.names().size() : null;
    entries = new ArrayList<>();
    for (RemoteFiles.Entry found :
        files.search(fence, path, depth, "*/" + glob.forFind(), wanted.changed())) {
      if (wanted.shallow() ? glob.matches(found.path()) : glob.covers(found.path())) {
        boolean named =
            found.type() == 'l' && !wanted.shallow() && !inMatchedFolder(glob, found.path());
        entries.addAll(named ? follow(found, Glob.hasWildcard(wanted.path())) : List.of(found));
      }
    }
    entries.replaceAll(found -> found.at(prefix + found.path()));
    entries.sort(Comparator.comparing(RemoteFiles.Entry::path));
    if (entries.isEmpty()) {
      throw new Refusal(Refusal.Kind.MISSING, "no file matches " + wanted.path());
    }
  }

  public List<RemoteFiles.Entry> entries() {
    return entries;
  }

  public OpenFile open(RemoteFiles.Entry file) throws IOException {
    String name =
        file.path().isEmpty() ? path : path + "/" + file.path().substring(prefix.length());
    return new OpenFile(files, fence, name, file);
  }

  /**
   * Reads the small files among the next entries at once, which spares each its round trips.
   *
   * @param next in the order in which they are wanted
   */
  public Bundle bundle(List<RemoteFiles.Entry> next) throws IOException {
    List<RemoteFiles.Entry> small = new ArrayList<>();
    int covered = 0;
    long room = RemoteFiles.CHUNK_BYTES - SMALL_BYTES;
    while (covered < next.size() && small.size() < BUNDLE_FILES && room >= 0) {
      RemoteFiles.Entry entry = next.get(covered++);
      if (entry.type() == 'f' && entry.size() <= SMALL_BYTES && !entry.path().isEmpty()) {
        small.add(entry.at(entry.path().substring(prefix.length())));
        room -= entry.size();
      }
    }
    Map<String, byte[]> contents = new HashMap<>();
    try {
      if (!small.isEmpty()) {
        files
            .bundle(fence, path, small)
            .forEach((name, content) -> contents.put(prefix + name, content));
      }
    } catch (Refusal | VerbRefused e) {
      // Each is then opened by itself, which tells what is wrong with it.
    }
    return new Bundle(covered, contents);
  }

  /**
   * The small files that one request brought.
   *
   * @param entries how many of the entries that were offered it stands for
   * @param contents of those among them that could be read so, by their paths
   */
  public record Bundle(int entries, Map<String, byte[]> contents) {}

  private static boolean inMatchedFolder(Glob glob, String found) {
    return found.contains("/") && glob.covers(found.substring(0, found.lastIndexOf('/')));
  }

  /**
   * A link that is asked for by name stands for what it leads to. One that a wildcard finds does so
   * only if that is a file which may be served.
   */
  private List<RemoteFiles.Entry> follow(RemoteFiles.Entry link, boolean byWildcard)
      throws IOException {
    List<RemoteFiles.Entry> found;
    try {
      found = files.search(fence, path + "/" + link.path(), byWildcard ? 0 : null, "*", false);
    } catch (Refusal e) {
      if (!byWildcard) {
        throw e;
      }
      return List.of(link);
    }
    if (byWildcard && found.stream().noneMatch(one -> one.type() == 'f')) {
      return List.of(link);
    }
    return found.stream()
        .map(one -> one.at(link.path() + (one.path().isEmpty() ? "" : "/" + one.path())))
        .toList();
  }
}
