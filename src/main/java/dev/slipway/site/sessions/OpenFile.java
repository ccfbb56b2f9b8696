package dev.slipway.site.sessions;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One version of a file, whatever is renamed into its place while it is read. A small one is read
 * at once, and the login node keeps a large one open.
 */
public final class OpenFile implements Closeable {
  private final RemoteFiles files;
  private final RemoteFiles.Fence fence;
  private final String path;
  private final RemoteFiles.Entry entry;
  private final byte @Nullable [] content;

  /** What the login node calls it while it is open there. */
  private @Nullable String handle;

  OpenFile(RemoteFiles files, RemoteFiles.Fence fence, String path, RemoteFiles.Entry listed)
      throws IOException {
    this.files = files;
    this.fence = fence;
    this.path = path;
    content = readIfSmall(listed.size());
    entry = content != null ? listed.withSize(content.length) : hold().at(listed.path());
  }

  /** The version that is open, which may be later than the one that was listed. */
  public RemoteFiles.Entry entry() {
    return entry;
  }

  /** The next bytes, from an offset below the size. Offsets must rise. */
  public synchronized byte[] read(long offset) throws IOException {
    if (content != null) {
      return Arrays.copyOfRange(content, (int) offset, content.length);
    }
    byte[] bytes = part(offset, entry.size() - offset);
    if (offset + bytes.length == entry.size()) {
      // This closes it, and fails if it was overwritten while the last part was read.
      part(entry.size(), 0);
      handle = null;
    }
    return bytes;
  }

  @Override
  public synchronized void close() throws IOException {
    String open = handle;
    handle = null;
    try {
      if (open != null) {
        files.read(fence.held(), open, entry.size(), 0);
      }
    } catch (Refusal expected) {
      // It is closed either way, and nothing more is wanted of it.
    }
  }

  private byte @Nullable [] readIfSmall(long listedSize) throws IOException {
    if (listedSize >= RemoteFiles.CHUNK_BYTES) {
      return null;
    }
    byte[] bytes = files.read(fence, path, 0, RemoteFiles.CHUNK_BYTES);
    return bytes.length < RemoteFiles.CHUNK_BYTES ? bytes : null;
  }

  private RemoteFiles.Entry hold() throws IOException {
    handle = UUID.randomUUID().toString();
    return files.hold(fence, path, handle);
  }

  /** The gate ends when it is idle, as behind a slow reader, and its files close with it. */
  private byte[] part(long offset, long most) throws IOException {
    try {
      return heldPart(offset, most);
    } catch (Refusal e) {
      if (e.kind() != Refusal.Kind.MISSING) {
        throw e;
      }
    }
    if (!hold().at(entry.path()).equals(entry)) {
      throw new Refusal(
          Refusal.Kind.CONFLICT, path + " changed while it was copied: copy it again");
    }
    return heldPart(offset, most);
  }

  private byte[] heldPart(long offset, long most) throws IOException {
    if (handle == null) {
      throw new IOException(path + " is closed");
    }
    return files.read(fence.held(), handle, offset, most);
  }
}
