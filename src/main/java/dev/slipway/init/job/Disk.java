package dev.slipway.init.job;

import java.io.IOException;
import java.util.List;

/**
 * The files that the job's program reads and writes. Text is bytes, one to a char. A workload can
 * put anything in a record's place, so what is no plain file reads as nothing and is never opened.
 */
public interface Disk {
  boolean exists(String path);

  /** The names in a directory, or none. */
  List<String> list(String directory);

  /**
   * Makes this host forget that names were missing, which a client of a shared file system may
   * remember for a minute. Returns those in the directory that start with the prefix.
   */
  List<String> refresh(String directory, String prefix);

  /**
   * The end of a file from an offset on, up to so many bytes. A shorter file is read from its
   * start.
   */
  String read(String path, long from, int most);

  /** Up to so many bytes from an offset on; nothing if the file is missing or ends before. */
  String readPart(String path, long from, int most) throws IOException;

  long size(String path);

  /** When it was last written, in seconds since 1970. */
  long modified(String path);

  /** Whether it is a directory, and no link to one. */
  boolean isFolder(String path);

  /** Whether both are links with one target, or files with one content, mode and time. */
  boolean isCopy(String path, String original) throws IOException;

  boolean isSame(String path, String other);

  /** Makes a directory and its parents. */
  void makeDirectories(String path) throws IOException;

  /** Makes a directory, and says whether this call is the one that did. */
  boolean claimDirectory(String path) throws IOException;

  /** Writes at an offset, and leaves the rest. Overwriting needs no space on a full disk. */
  void write(String path, long offset, String text) throws IOException;

  /** The same, and the bytes outlast this node. */
  void writeDurably(String path, long offset, String text) throws IOException;

  /** Copies a folder, with the modes and times of its files. No link is followed. */
  void copyTree(String from, String to) throws IOException;

  void link(String existing, String link) throws IOException;

  void symlink(String target, String link) throws IOException;

  void rename(String from, String to) throws IOException;

  /** Removes a file or a tree, if it is there. */
  void remove(String path) throws IOException;
}
