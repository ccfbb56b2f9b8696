package dev.slipway.site.sessions;

import dev.slipway.transfer.RawNames;
import dev.slipway.transfer.TarHeader;
import java.io.Closeable;
import java.io.IOException;

/**
 * A user's files on their way to the login node. The archive is written here, of plain files,
 * folders and links alone, so that the sender chooses nothing but names inside the target. GNU tar
 * makes a link that leads out only when all else is written.
 */
public final class IncomingFiles implements Closeable {
  private final ExecSession session;
  private long size;
  private long left;
  private boolean linked;

  /**
   * Has the login node judge the target.
   *
   * @param name what the upload is called inside the path, if that is a folder
   */
  public IncomingFiles(LoginAccess login, RemoteFiles.Fence fence, String path, String name)
      throws IOException {
    if (!name.isEmpty() && (name.contains("/") || !RawNames.staysInside(name))) {
      throw new IllegalArgumentException("\"" + name + "\" is not a file's name");
    }
    session = login.start(fence.call("receive", path, name), null, false);
  }

  /** Begins a file or folder. The path is empty for the upload itself. */
  public void begin(TarHeader.Type type, String path, long bytes, long modified)
      throws IOException {
    boolean folder = type == TarHeader.Type.FOLDER;
    if ((!path.isEmpty() && !RawNames.staysInside(path)) || bytes < 0 || (folder && bytes > 0)) {
      throw new IllegalArgumentException("refused \"" + path + "\", which leads out of the target");
    }
    next(new TarHeader(type, path.isEmpty() ? "content" : "content/" + path, bytes, modified, ""));
  }

  /** Adds a link inside the upload. */
  public void link(String path, String text, long modified) throws IOException {
    if (!RawNames.staysInside(path)) {
      throw new IllegalArgumentException("refused \"" + path + "\", which leads out of the target");
    }
    next(new TarHeader(TarHeader.Type.LINK, "content/" + path, 0, modified, text));
    linked = true;
  }

  public void write(byte[] bytes) throws IOException {
    left -= bytes.length;
    if (left < 0) {
      throw new IllegalArgumentException("a file is longer than was announced");
    }
    pass(bytes);
  }

  /** Puts everything in its place. Without this, closing leaves nothing. */
  public void finish() throws IOException {
    // A site's older gate would follow the links as it merges folders. Without "complete" it stops.
    next(new TarHeader(TarHeader.Type.FILE, linked ? "linked" : "complete", 0, 0, ""));
    pass(new byte[2 * TarHeader.BLOCK]);
    session.stdin().close();
    session.output();
  }

  @Override
  public void close() throws IOException {
    session.close();
  }

  private void next(TarHeader header) throws IOException {
    if (left != 0) {
      throw new IllegalArgumentException("a file is shorter than was announced");
    }
    pass(new byte[TarHeader.padding(size)]);
    pass(header.bytes());
    size = header.size();
    left = size;
  }

  private void pass(byte[] bytes) throws IOException {
    try {
      session.stdin().write(bytes);
    } catch (IOException e) {
      session.output(); // Throws tar's complaint, such as that the quota is reached.
      throw e;
    }
  }
}
