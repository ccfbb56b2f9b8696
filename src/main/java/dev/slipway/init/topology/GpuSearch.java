package dev.slipway.init.topology;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.SmallFile;
import dev.slipway.init.posix.Nvml;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the node's GPUs: from NVML where NVIDIA's driver is there, and otherwise from sysfs. */
public final class GpuSearch {
  private static final String NVML = "libnvidia-ml.so.1";
  private static final String AMD_MANAGEMENT_DISPLAY = "0x515e";

  private final File root;

  private GpuSearch(File root) {
    this.root = root;
  }

  public static Gpus find(@Nullable File sysroot, Environment env, List<String> warnings) {
    GpuSearch search = new GpuSearch(sysroot == null ? new File("/") : sysroot);
    String library = sysroot == null ? nvmlLibrary(env) : null;
    if (library != null) {
      try {
        return search.fromNvml(library);
      } catch (IOException e) {
        if (hasNvidiaDriver()) {
          warnings.add("NVML failed (" + e.getMessage() + "), so GPUs are read from sysfs");
        }
      }
    }
    Gpus onBus = search.fromSysfs();
    return onBus.are(Gpu.Vendor.AMD) ? search.fromKfd(onBus) : onBus;
  }

  private Gpus fromKfd(Gpus onBus) {
    KfdTopology topology = KfdTopology.read(root);
    List<Gpu> gpus = new ArrayList<>();
    for (KfdTopology.Node node : topology.nodes()) {
      gpus.add(new Gpu(Gpu.Vendor.AMD, node.pciAddress(), node.names(), near(node.pciAddress())));
    }
    return gpus.isEmpty()
        ? onBus
        : new Gpus(gpus, topology.hidesSome(), topology.hidesSome() ? onBus.all() : gpus);
  }

  private static boolean hasNvidiaDriver() {
    return new File("/dev/nvidiactl").exists();
  }

  /** The JVM does not have the task's LD_LIBRARY_PATH, where container runtimes put the driver. */
  public static @Nullable String nvmlLibrary(Environment env) {
    for (String directory : env.text("LD_LIBRARY_PATH").split(":", -1)) {
      File library = new File(directory, NVML);
      if (directory.startsWith("/") && !directory.contains("/stubs") && library.isFile()) {
        return library.getPath();
      }
    }
    return hasNvidiaDriver() ? NVML : null;
  }

  private Gpus fromNvml(String library) throws IOException {
    List<Gpu> gpus = new ArrayList<>();
    for (Nvml.Device device : Nvml.devices(library)) {
      List<String> names = new ArrayList<>(device.instances());
      names.add(device.uuid());
      String address = device.pciAddress().toLowerCase(Locale.ROOT);
      gpus.add(new Gpu(Gpu.Vendor.NVIDIA, address, names, near(address)));
    }
    return new Gpus(gpus, true, fromSysfs().all());
  }

  private Gpus fromSysfs() {
    String[] addresses = new File(root, "sys/bus/pci/devices").list();
    if (addresses == null) {
      return Gpus.NONE;
    }
    Arrays.sort(addresses);
    List<Gpu> gpus = new ArrayList<>();
    for (String address : addresses) {
      Gpu.Vendor vendor = vendor(address);
      if (vendor != null && !gpus.isEmpty() && vendor.compareTo(gpus.get(0).vendor()) < 0) {
        gpus.clear();
      }
      if (vendor != null && (gpus.isEmpty() || vendor == gpus.get(0).vendor())) {
        gpus.add(new Gpu(vendor, address, names(vendor, address), near(address)));
      }
    }
    return new Gpus(gpus, false, gpus);
  }

  /** Null for all but a GPU to compute on: a management controller's display is none. */
  private Gpu.@Nullable Vendor vendor(String address) {
    String type = attribute(address, "class");
    boolean display = type.startsWith("0x03");
    if (!display && !type.startsWith("0x1200")) { // an MI300 is a "processing accelerator"
      return null;
    }
    return switch (attribute(address, "vendor")) {
      case "0x10de" -> Gpu.Vendor.NVIDIA;
      case "0x1002" ->
          attribute(address, "device").equals(AMD_MANAGEMENT_DISPLAY) ? null : Gpu.Vendor.AMD;
      case "0x8086" -> display && !address.equals("0000:00:02.0") ? Gpu.Vendor.INTEL : null;
      default -> null;
    };
  }

  private List<String> names(Gpu.Vendor vendor, String address) {
    if (vendor == Gpu.Vendor.AMD) {
      String id = attribute(address, "unique_id");
      return id.isEmpty() ? List.of() : List.of("GPU-" + id);
    }
    File information = new File(root, "proc/driver/nvidia/gpus/" + address + "/information");
    for (String line : SmallFile.orEmpty(information).split("\n", -1)) {
      if (line.startsWith("GPU UUID:")) {
        return List.of(line.substring(line.indexOf(':') + 1).trim());
      }
    }
    return List.of();
  }

  private BitSet near(String address) {
    String cpus = attribute(address, "local_cpulist");
    String node = attribute(address, "numa_node");
    if (cpus.isEmpty()) {
      cpus = SmallFile.orEmpty(new File(root, "sys/devices/system/node/node" + node + "/cpulist"));
    }
    return CpuList.parse("the CPUs of PCI device " + address, cpus);
  }

  private String attribute(String address, String name) {
    return SmallFile.orEmpty(new File(root, "sys/bus/pci/devices/" + address + "/" + name));
  }
}
