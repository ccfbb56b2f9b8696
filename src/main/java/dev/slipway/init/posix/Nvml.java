package dev.slipway.init.posix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.PointerByReference;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** NVIDIA's management library. It counts, in PCI order, only the GPUs that the task may open. */
public final class Nvml {
  private static final int TEXT_BYTES = 96;
  private static final int PCI_INFO_BYTES = 68; // nvmlPciInfo_t starts with the address as text

  private final NativeLibrary library;

  /** A GPU, and the UUIDs of its MIG instances. */
  public record Device(String pciAddress, String uuid, List<String> instances) {}

  private Nvml(NativeLibrary library) {
    this.library = library;
  }

  public static List<Device> devices(String library) throws IOException {
    try {
      return new Nvml(NativeLibrary.getInstance(library)).list();
    } catch (LinkageError e) {
      throw new IOException("cannot load " + library, e);
    }
  }

  private List<Device> list() throws IOException {
    require("nvmlInit_v2");
    try {
      IntByReference count = new IntByReference();
      require("nvmlDeviceGetCount_v2", count);
      List<Device> devices = new ArrayList<>();
      PointerByReference handle = new PointerByReference();
      for (int i = 0; i < count.getValue(); i++) {
        if (call("nvmlDeviceGetHandleByIndex_v2", i, handle) == 0) { // else it is another job's
          byte[] pci = new byte[PCI_INFO_BYTES];
          require("nvmlDeviceGetPciInfo_v3", handle.getValue(), pci);
          devices.add(new Device(text(pci), uuid(handle.getValue()), instances(handle.getValue())));
        }
      }
      return devices;
    } finally {
      call("nvmlShutdown");
    }
  }

  private List<String> instances(Pointer device) throws IOException {
    List<String> uuids = new ArrayList<>();
    IntByReference slots = new IntByReference(0);
    call("nvmlDeviceGetMaxMigDeviceCount", device, slots);
    PointerByReference instance = new PointerByReference();
    for (int i = 0; i < slots.getValue(); i++) {
      if (call("nvmlDeviceGetMigDeviceHandleByIndex", device, i, instance) == 0) {
        uuids.add(uuid(instance.getValue()));
      }
    }
    return uuids;
  }

  private String uuid(Pointer device) throws IOException {
    byte[] uuid = new byte[TEXT_BYTES];
    require("nvmlDeviceGetUUID", device, uuid, uuid.length);
    return text(uuid);
  }

  private static String text(byte[] bytes) {
    String padded = new String(bytes, ISO_8859_1) + '\0';
    return padded.substring(0, padded.indexOf('\0'));
  }

  private void require(String function, Object... arguments) throws IOException {
    int result = call(function, arguments);
    if (result != 0) {
      throw new IOException(function + " returned " + result);
    }
  }

  private int call(String function, Object... arguments) {
    return library.getFunction(function).invokeInt(arguments);
  }
}
