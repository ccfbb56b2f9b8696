package dev.slipway.init.rendezvous;

import dev.slipway.init.input.Numbers;
import dev.slipway.init.input.SmallFile;
import java.io.File;
import org.jspecify.annotations.Nullable;

/** Ports that a run chooses among by its seed, so that its tasks agree without talking. */
public record PortRange(int first, int size) {
  /** For the TCP rendezvous. It cannot depend on a node's settings. The sizes are primes. */
  static final PortRange MEETING = new PortRange(10_000, 4999);

  /** For the lock that lets one task of a node watch a shared directory. */
  static final PortRange LOCK = new PortRange(15_000, 4999);

  private static final PortRange COORDINATOR = new PortRange(20_000, 9973);
  private static final int FIRST_UNPRIVILEGED = 1024;
  private static final int ENOUGH = 500;
  private static final int STRIDE = 617;

  /** The kernel hands ephemeral ports to any connection, so one could go between test and use. */
  static PortRange outsideEphemeral(@Nullable File sysroot) {
    File file =
        new File(
            sysroot == null ? new File("/") : sysroot, "proc/sys/net/ipv4/ip_local_port_range");
    String[] ends = SmallFile.orEmpty(file).replace('\t', ' ').split(" ", -1);
    int low = (int) Numbers.orNone(ends[0]);
    int high = (int) Numbers.orNone(ends[ends.length - 1]);
    if (high < COORDINATOR.first || low >= COORDINATOR.first + COORDINATOR.size) {
      return COORDINATOR;
    }
    int below = low - FIRST_UNPRIVILEGED;
    int above = Endpoint.MAX_PORT - high;
    if (Math.max(below, above) < ENOUGH) {
      return COORDINATOR;
    }
    return below > above
        ? new PortRange(FIRST_UNPRIVILEGED, below)
        : new PortRange(high + 1, above);
  }

  int port(long seed, int attempt) {
    return first + Math.floorMod(seed + (long) attempt * STRIDE, size);
  }
}
