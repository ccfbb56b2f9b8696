package dev.slipway.init.posix;

import java.io.IOException;
import java.util.BitSet;

/** The CPUs that a process may run on. */
public final class Affinity {
  private static final int MASK_WORDS = 128; // the kernel's limit of 8,192 CPUs

  private Affinity() {}

  public static BitSet get() throws IOException {
    long[] mask = new long[MASK_WORDS];
    Libc.call("sched_getaffinity", 0, 8L * mask.length, mask);
    return BitSet.valueOf(mask);
  }

  public static void set(int process, BitSet cpus) throws IOException {
    long[] mask = cpus.toLongArray();
    Libc.call("sched_setaffinity", process, 8L * mask.length, mask);
  }
}
