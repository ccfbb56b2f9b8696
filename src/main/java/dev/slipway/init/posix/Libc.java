package dev.slipway.init.posix;

import com.sun.jna.Function;
import com.sun.jna.LastErrorException;
import com.sun.jna.NativeLibrary;
import java.io.IOException;

/** Calls into the C library. Naming each function is quicker to start than a JNA interface. */
final class Libc {
  private static final NativeLibrary PROCESS = NativeLibrary.getProcess();

  private Libc() {}

  static int call(String name, Object... arguments) throws IOException {
    try {
      return PROCESS.getFunction(name, Function.THROW_LAST_ERROR).invokeInt(arguments);
    } catch (LastErrorException e) {
      throw new IOException(name + ": " + e.getMessage(), e);
    }
  }
}
