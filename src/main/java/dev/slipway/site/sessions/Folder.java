package dev.slipway.site.sessions;

import dev.slipway.transfer.Glob;
import dev.slipway.transfer.RawNames;
import java.io.IOException;
import java.util.List;

/** Files that a user has asked for, as they were when they were listed. */
public final class Folder {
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
    entries =
        files.search(fence, path, depth, "*/" + glob.forFind(), wanted.changed()).stream()
            .filter(
                found -> wanted.shallow() ? glob.matches(found.path()) : glob.covers(found.path()))
            .map(found -> found.under(prefix))
            .toList();
    if (entries.isEmpty()) {
      throw new Refusal(Refusal.Kind.MISSING, "no file matches " + wanted.path());
    }
  }

  public List<RemoteFiles.Entry> entries() {
    return entries;
  }

  /** The next bytes of a file, up to its listed size. */
  public byte[] read(RemoteFiles.Entry file, long offset) throws IOException {
    String name =
        file.path().isEmpty() ? path : path + "/" + file.path().substring(prefix.length());
    byte[] bytes = files.read(fence, name, offset, file.size() - offset);
    if (bytes.length == 0) {
      throw new Refusal(Refusal.Kind.CONFLICT, name + " shrank while it was copied: copy it again");
    }
    return bytes;
  }
}
