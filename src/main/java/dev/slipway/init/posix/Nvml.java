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

  /**
   * How busy a GPU or a MIG instance is. What the driver does not tell is -1.
   *
   * @param position among the GPUs that can be opened; -1 for an instance
   */
  public record Load(int position, String uuid, int percent, long usedBytes, long totalBytes) {}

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

  public static List<Load> loads(String library) throws IOException {
    try {
      return new Nvml(NativeLibrary.getInstance(library)).measure();
    } catch (LinkageError e) {
      throw new IOException("cannot load " + library, e);
    }
  }

  private List<Device> list() throws IOException {
    require("nvmlInit_v2");
    try {
      List<Device> devices = new ArrayList<>();
      for (Pointer device : handles()) {
        byte[] pci = new byte[PCI_INFO_BYTES];
        require("nvmlDeviceGetPciInfo_v3", device, pci);
        List<String> uuids = new ArrayList<>();
        for (Pointer instance : instances(device)) {
          uuids.add(uuid(instance));
        }
        devices.add(new Device(text(pci), uuid(device), uuids));
      }
      return devices;
    } finally {
      call("nvmlShutdown");
    }
  }

  private List<Load> measure() throws IOException {
    require("nvmlInit_v2");
    try {
      List<Load> loads = new ArrayList<>();
      int position = 0;
      for (Pointer device : handles()) {
        loads.add(load(position++, device));
        for (Pointer instance : instances(device)) {
          loads.add(load(-1, instance));
        }
      }
      return loads;
    } finally {
      call("nvmlShutdown");
    }
  }

  private Load load(int position, Pointer device) throws IOException {
    int[] rates = new int[2]; // nvmlUtilization_t: gpu, memory
    long[] memory = new long[3]; // nvmlMemory_t: total, free, used
    boolean hasRates = call("nvmlDeviceGetUtilizationRates", device, rates) == 0;
    boolean hasMemory = call("nvmlDeviceGetMemoryInfo", device, memory) == 0;
    return new Load(
        position,
        uuid(device),
        hasRates ? rates[0] : -1,
        hasMemory ? memory[2] : -1,
        hasMemory ? memory[0] : -1);
  }

  private List<Pointer> handles() throws IOException {
    IntByReference count = new IntByReference();
    require("nvmlDeviceGetCount_v2", count);
    List<Pointer> handles = new ArrayList<>();
    PointerByReference handle = new PointerByReference();
    for (int i = 0; i < count.getValue(); i++) {
      if (call("nvmlDeviceGetHandleByIndex_v2", i, handle) == 0) { // else it is another job's
        handles.add(handle.getValue());
      }
    }
    return handles;
  }

  private List<Pointer> instances(Pointer device) {
    List<Pointer> instances = new ArrayList<>();
    IntByReference slots = new IntByReference(0);
    call("nvmlDeviceGetMaxMigDeviceCount", device, slots);
    PointerByReference instance = new PointerByReference();
    for (int i = 0; i < slots.getValue(); i++) {
      if (call("nvmlDeviceGetMigDeviceHandleByIndex", device, i, instance) == 0) {
        instances.add(instance.getValue());
      }
    }
    return instances;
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
