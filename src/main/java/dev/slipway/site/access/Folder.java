package dev.slipway.site.access;

import dev.slipway.launch.JobDirectory;
import java.io.IOException;
import java.util.List;

/** A file or folder under a job's working directory, as it was when it was listed. */
public final class Folder {
  private final RemoteFiles files;
  private final RemoteFiles.Fence fence;
  private final String path;
  private final List<RemoteFiles.Entry> entries;

  /** Lists a path, which is taken from the working directory unless it is absolute. */
  public Folder(RemoteFiles files, JobDirectory job, String path) throws IOException {
    this.files = files;
    this.fence = new RemoteFiles.Fence(job, RemoteFiles.Fence.Area.WORKDIR);
    this.path = path;
    this.entries = files.list(fence, path);
  }

  public List<RemoteFiles.Entry> entries() {
    return entries;
  }

  /** The next bytes of a file, up to its listed size. */
  public byte[] read(RemoteFiles.Entry file, long offset) throws IOException {
    String name = file.path().isEmpty() ? path : path + "/" + file.path();
    byte[] bytes = files.read(fence, name, offset, file.size() - offset);
    if (bytes.length == 0) {
      throw new Refusal(Refusal.Kind.CONFLICT, name + " shrank while it was copied: copy it again");
    }
    return bytes;
  }
}
