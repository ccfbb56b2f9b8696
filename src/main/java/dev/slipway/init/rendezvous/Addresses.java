package dev.slipway.init.rendezvous;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Options;
import dev.slipway.init.ranks.Task;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names and addresses by which a run's tasks reach one another. */
public final class Addresses {
  private static final String LOOPBACK = "127.0.0.1";

  private final Task task;
  private final Environment env;
  private final String hostName;
  private final String preset;
  private final String suffix;
  private final String device;

  public Addresses(Options options, Environment env, Task task, String hostName) {
    this.task = task;
    this.env = env;
    this.hostName = hostName;
    preset = env.has("MASTER_ADDR") ? Endpoint.host("MASTER_ADDR", env.text("MASTER_ADDR")) : "";
    suffix = options.text("--host-suffix", "");
    device = options.text("--interface", "");
    if (!suffix.isEmpty()) {
      Endpoint.host("--host-suffix", suffix);
    }
  }

  boolean isPreset() {
    return !preset.isEmpty();
  }

  /** A node's name with the suffix, or nothing where the source names no nodes. */
  public String nameOf(int node) {
    String name = task.layout().host(node);
    return name.isEmpty() ? (task.nodes() == 1 ? LOOPBACK : "") : name + suffix;
  }

  /** The coordinator's host as far as it can be known without talking to anybody. */
  String assumed() {
    if (!isPreset() && nameOf(0).isEmpty()) {
      throw new InitFailure(
          "MASTER_ADDR is not set, and the launcher names no hosts; set it to rank 0's, or give --rendezvous a shared directory");
    }
    return isPreset() ? preset : nameOf(0);
  }

  /** The host that rank 0 publishes as its own. */
  String own(List<String> warnings) {
    if (isPreset()) {
      return preset;
    }
    if (!device.isEmpty()) {
      InetAddress address = Interfaces.addressOf(device);
      if (address.isLoopbackAddress() && task.nodes() > 1) {
        throw InitFailure.of("--interface", device, "other nodes cannot reach a loopback address");
      }
      return Interfaces.text(address);
    }
    String name = nameOf(task.node());
    InetAddress address = Interfaces.resolve(name);
    if (address == null && !name.isEmpty() && !suffix.isEmpty()) {
      warnings.add("the coordinator's name, " + name + ", does not resolve on its own node");
      return name;
    }
    if (task.nodes() == 1) {
      return address == null ? LOOPBACK : name;
    }
    return address != null && !address.isLoopbackAddress() ? name : routable();
  }

  /** This node's address in digits, as others reach it; loopback if it has no other. */
  public static String ofThisNode(String hostName) {
    InetAddress address = reachable(hostName);
    return address == null ? LOOPBACK : Interfaces.text(address);
  }

  private static @Nullable InetAddress reachable(String hostName) {
    return Interfaces.routable(hostName) ? Interfaces.resolve(hostName) : Interfaces.outward();
  }

  private String routable() {
    InetAddress address = reachable(hostName);
    if (address == null) {
      throw new InitFailure(
          "rank 0's node " + task.nodeName() + " has no address but loopback; set MASTER_ADDR");
    }
    return Interfaces.text(address);
  }

  /** Where to look for the TCP meeting point: the first task on the first host. */
  List<String> meetingHosts() {
    if (task.node() == 0) {
      return List.of(LOOPBACK);
    }
    String first = nameOf(0).isEmpty() ? assumed() : nameOf(0);
    List<String> hosts = new ArrayList<>(List.of(first));
    if (isPreset() && !preset.equals(first)) {
      hosts.add(0, preset);
    }
    // Slurm's name for a node need not resolve. srun usually runs on the first.
    if (env.has("SLURM_LAUNCH_NODE_IPADDR") && Interfaces.resolve(first) == null) {
      hosts.add(env.text("SLURM_LAUNCH_NODE_IPADDR"));
    }
    return hosts;
  }

  /** Rank 0's address in digits, as this task reaches it. */
  public String numeric(String host, int rankZeroNode) {
    InetAddress address = Interfaces.resolve(task.node() == rankZeroNode ? LOOPBACK : host);
    if (address == null) {
      throw InitFailure.of("rank 0's host", host, "it does not resolve on " + task.nodeName());
    }
    return Interfaces.text(address);
  }

  /** The variables that follow from --interface. */
  public Map<String, String> interfaceVariables() {
    Map<String, String> set = new LinkedHashMap<>();
    for (String name : List.of("GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME")) {
      if (!device.isEmpty() && !env.has(name)) {
        set.put(name, device);
      }
    }
    return set;
  }

  /** Gloo listens on the address of the host's name, so it needs telling where that is no use. */
  public Map<String, String> glooVariables(Endpoint coordinator) {
    boolean needed =
        task.nodes() > 1
            && device.isEmpty()
            && !env.has("GLOO_SOCKET_IFNAME")
            && !Interfaces.routable(hostName);
    String name = needed ? Interfaces.towards(coordinator.host()) : null;
    return name == null ? Map.of() : Map.of("GLOO_SOCKET_IFNAME", name);
  }
}
