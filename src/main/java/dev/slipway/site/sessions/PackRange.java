package dev.slipway.site.sessions;

import java.util.ArrayList;
import java.util.List;

/** Bytes in one of the store's packs. */
record PackRange(String pack, long offset, long length) {

  /** The same bytes in the fewest ranges, since each costs the login node a process. */
  static List<PackRange> join(List<PackRange> ranges) {
    List<PackRange> joined = new ArrayList<>();
    for (PackRange next : ranges) {
      PackRange last = joined.isEmpty() ? null : joined.get(joined.size() - 1);
      if (last != null && last.pack.equals(next.pack) && last.offset + last.length == next.offset) {
        joined.set(
            joined.size() - 1, new PackRange(last.pack, last.offset, last.length + next.length));
      } else {
        joined.add(next);
      }
    }
    return joined;
  }
}
