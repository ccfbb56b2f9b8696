package dev.slipway.transfer.stream;

/**
 * A file, folder or link of a copy.
 *
 * @param modified seconds since 1970
 * @param path from what was asked for, which itself has the empty path
 */
public record FileEntry(Type type, long size, long modified, String path) {
  /** A link's content is its text. Anything else, such as a device, is only listed. */
  public enum Type {
    FOLDER,
    FILE,
    PROGRAM,
    LINK,
    OTHER
  }

  /** Reads the text of an entry frame. */
  public static FileEntry parse(String text) {
    String[] fields = text.split(" ", 4);
    return new FileEntry(
        Type.valueOf(fields[0]), Long.parseLong(fields[1]), Long.parseLong(fields[2]), fields[3]);
  }

  public String text() {
    return type + " " + size + " " + modified + " " + path;
  }

  /** The value of the parameter {@code from} that goes on after so many of this entry's bytes. */
  public String position(long offset) {
    return offset + " " + text();
  }
}
