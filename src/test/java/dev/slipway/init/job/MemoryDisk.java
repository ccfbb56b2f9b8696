package dev.slipway.init.job;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Files in memory. It passes {@link DiskContract}. */
public final class MemoryDisk implements Disk {
  /** Null for a directory. Hard links share their text. */
  private final TreeMap<String, StringBuilder> entries = new TreeMap<>();

  private final Map<String, Long> times = new HashMap<>();

  /** The time of whatever is written. */
  long now;

  MemoryDisk() {
    entries.put("", null);
  }

  /** Makes the file anew, and its directory if that is missing. */
  void put(String path, String text) {
    makeDirectories(parent(path));
    entries.put(path, new StringBuilder(text));
    times.put(path, now);
  }

  String text(String path) {
    return read(path, 0, Integer.MAX_VALUE);
  }

  @Override
  public boolean exists(String path) {
    return entries.containsKey(path);
  }

  @Override
  public List<String> list(String directory) {
    return entries.subMap(directory + "/", directory + "0").keySet().stream()
        .map(path -> path.substring(directory.length() + 1))
        .filter(name -> !name.contains("/"))
        .toList();
  }

  @Override
  public List<String> refresh(String directory, String prefix) {
    return list(directory).stream().filter(name -> name.startsWith(prefix)).toList();
  }

  @Override
  public String read(String path, long from, int most) {
    StringBuilder text = entries.get(path);
    return text == null
        ? ""
        : text.substring((int) Math.max(from <= text.length() ? from : 0, text.length() - most));
  }

  @Override
  public String readPart(String path, long from, int most) {
    String rest = from < size(path) ? entries.get(path).substring((int) from) : "";
    return rest.substring(0, Math.min(most, rest.length()));
  }

  @Override
  public void writeDurably(String path, long offset, String text) throws IOException {
    write(path, offset, text);
  }

  @Override
  public void copyTree(String from, String to) throws IOException {
    create(to, isFolder(from) ? null : new StringBuilder(text(from)));
    times.put(to, modified(from));
    for (String name : list(from)) {
      copyTree(from + "/" + name, to + "/" + name);
    }
  }

  @Override
  public long size(String path) {
    return entries.get(path) == null ? 0 : entries.get(path).length();
  }

  @Override
  public long modified(String path) {
    return times.getOrDefault(path, 0L);
  }

  @Override
  public boolean isFolder(String path) {
    return exists(path) && entries.get(path) == null;
  }

  @Override
  public boolean isCopy(String path, String original) {
    return entries.get(path) != null
        && entries.get(original) != null
        && text(path).equals(text(original))
        && modified(path) == modified(original);
  }

  @Override
  public boolean isSame(String path, String other) {
    return entries.get(path) != null && entries.get(path) == entries.get(other);
  }

  @Override
  public void makeDirectories(String path) {
    if (!exists(path)) {
      makeDirectories(parent(path));
      entries.put(path, null);
    }
  }

  @Override
  public boolean claimDirectory(String path) throws IOException {
    return !exists(path) && create(path, null);
  }

  @Override
  public void write(String path, long offset, String text) throws IOException {
    if (entries.get(path) == null) {
      create(path, new StringBuilder());
    }
    entries.get(path).replace((int) offset, (int) offset + text.length(), text);
    times.put(path, now);
  }

  @Override
  public void link(String existing, String link) throws IOException {
    if (entries.get(existing) == null) {
      throw new IOException(existing + " is no file");
    }
    // As on BeeGFS.
    if (!Path.of(existing).getParent().equals(Path.of(link).getParent())) {
      throw new IOException("no hard links between directories");
    }
    create(link, entries.get(existing));
  }

  @Override
  public void symlink(String target, String link) throws IOException {
    create(link, entries.get(target));
  }

  @Override
  public void rename(String from, String to) throws IOException {
    if (!exists(from)) {
      throw new IOException(from + " is missing");
    }
    entries.put(to, entries.remove(from));
  }

  @Override
  public void remove(String path) {
    entries.remove(path);
    entries.subMap(path + "/", path + "0").clear();
  }

  private boolean create(String path, StringBuilder text) throws IOException {
    if (exists(path) || !exists(parent(path))) {
      throw new IOException(path + " cannot be made");
    }
    entries.put(path, text);
    return true;
  }

  private static String parent(String path) {
    return path.substring(0, path.lastIndexOf('/'));
  }
}
