package dev.slipway.init.job;

import java.io.IOException;

/** An element's own copy of the source, of which only what it made or changed is kept. */
public final class ElementFolder {
  private ElementFolder() {}

  /** What cannot be compared or removed stays. Neither path is followed if it is a link. */
  public static void prune(Disk disk, String copy, String original) {
    if (!disk.isFolder(copy) || !disk.isFolder(original)) {
      return;
    }
    for (String name : disk.list(copy)) {
      String own = copy + "/" + name;
      String given = original + "/" + name;
      prune(disk, own, given);
      try {
        if (disk.isCopy(own, given)
            || (disk.isFolder(own) && disk.isFolder(given) && disk.list(own).isEmpty())) {
          disk.remove(own);
        }
      } catch (IOException expected) {
        // It only takes room.
      }
    }
  }
}
