package dev.slipway.init.posix;

import com.sun.jna.Function;
import com.sun.jna.LastErrorException;
import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.util.BitSet;

/** The CPUs that a process may run on. */
public final class Affinity {
  private static final int MASK_WORDS = 128; // the kernel's limit of 8,192 CPUs

  private Affinity() {}

  public static BitSet get() throws IOException {
    long[] mask = new long[MASK_WORDS];
    call("sched_getaffinity", 0, mask);
    return BitSet.valueOf(mask);
  }

  public static void set(int process, BitSet cpus) throws IOException {
    call("sched_setaffinity", process, cpus.toLongArray());
  }

  private static void call(String name, int process, long[] mask) throws IOException {
    try {
      NativeLibrary.getProcess()
          .getFunction(name, Function.THROW_LAST_ERROR)
          .invokeInt(new Object[] {process, 8L * mask.length, mask});
    } catch (LastErrorException | LinkageError e) {
      throw new IOException(name + ": " + e.getMessage(), e);
    }
  }
}
