package dev.slipway.init.rendezvous;

import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.SmallFile;
import java.io.File;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** This node's network interfaces, and what names resolve to. */
final class Interfaces {
  private Interfaces() {}

  /** The name's address, or null if it has none. */
  static @Nullable InetAddress resolve(String name) {
    try {
      return name.isEmpty() ? null : InetAddress.getByName(name);
    } catch (UnknownHostException e) {
      return null;
    }
  }

  /** Whether other nodes could reach this one by the name. Debian maps its own to 127.0.1.1. */
  static boolean routable(String name) {
    InetAddress address = resolve(name);
    return address != null && !address.isLoopbackAddress();
  }

  static InetAddress addressOf(String name) {
    try {
      NetworkInterface found = NetworkInterface.getByName(name);
      InetAddress address = found == null ? null : bestAddress(found);
      if (address == null) {
        throw InitFailure.of(
            "--interface", name, "this node has no such interface with an address");
      }
      return address;
    } catch (SocketException e) {
      throw new InitFailure("--interface \"" + name + "\"", e);
    }
  }

  /** The address of the default route's interface, else of the first that is up; else null. */
  static @Nullable InetAddress outward() {
    try {
      String preferred = defaultRoute();
      Map<Integer, InetAddress> byPreference = new TreeMap<>();
      for (NetworkInterface each : Collections.list(NetworkInterface.getNetworkInterfaces())) {
        InetAddress address = bestAddress(each);
        if (address != null && each.isUp() && !address.isLoopbackAddress()) {
          byPreference.put(each.getName().equals(preferred) ? -1 : each.getIndex(), address);
        }
      }
      return byPreference.isEmpty() ? null : byPreference.values().iterator().next();
    } catch (SocketException e) {
      return null;
    }
  }

  /** The name of the interface by which this node reaches the host, or null if there is none. */
  static @Nullable String towards(String host) {
    InetAddress peer = resolve(host);
    try (DatagramSocket probe = new DatagramSocket()) {
      if (peer != null) {
        probe.connect(peer, 9); // looks up the route, and sends nothing
      }
      InetAddress own =
          peer == null || peer.isLoopbackAddress() ? outward() : probe.getLocalAddress();
      NetworkInterface found = own == null ? null : NetworkInterface.getByInetAddress(own);
      return found == null ? null : found.getName();
    } catch (SocketException | UncheckedIOException e) {
      return null;
    }
  }

  /** The address in digits, without the scope, which means nothing on another node. */
  static String text(InetAddress address) {
    return address.getHostAddress().split("%", -1)[0];
  }

  private static @Nullable InetAddress bestAddress(NetworkInterface owner) {
    InetAddress best = null;
    for (InetAddress address : Collections.list(owner.getInetAddresses())) {
      if (!address.isLinkLocalAddress() && (best == null || address instanceof Inet4Address)) {
        best = address;
      }
    }
    return best;
  }

  private static String defaultRoute() {
    for (String line : SmallFile.orEmpty(new File("/proc/net/route")).split("\n", -1)) {
      String[] columns = line.split("\t", -1);
      if (columns.length > 1 && columns[1].equals("00000000")) {
        return columns[0];
      }
    }
    return "";
  }
}
