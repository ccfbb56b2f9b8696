package dev.slipway.init.job;

import java.io.IOException;

/** Changes to the disk whose failure must not keep a job from going on to record its end. */
record BestEffort(Disk disk) {
  /** Returns whether the text is written. */
  boolean put(String path, long offset, String text) {
    try {
      disk.write(path, offset, text);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** The path of a folder, which is made unless its parent has been removed. */
  String folder(String parent, String name) {
    if (disk.exists(parent)) {
      make(parent + "/" + name);
    }
    return parent + "/" + name;
  }

  void make(String directory) {
    try {
      disk.makeDirectories(directory);
    } catch (IOException expected) {
      // What was to go there fails in its turn.
    }
  }

  void link(String existing, String link) {
    try {
      disk.link(existing, link);
    } catch (IOException expected) {
      // It is there already, or the file system has no such links.
    }
  }

  void remove(String path) {
    try {
      disk.remove(path);
    } catch (IOException expected) {
      // The operator's tidying takes what is left.
    }
  }
}
