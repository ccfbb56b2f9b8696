package dev.slipway.init.rendezvous;

import dev.slipway.init.input.InitFailure;

/** A host, bare even if it is an IPv6 address, and a port. */
public record Endpoint(String host, int port) {
  public static final int MAX_PORT = 65_535;

  /** Checks a host that came from outside, and takes any brackets off it. */
  public static String host(String source, String text) {
    boolean bracketed = text.startsWith("[") && text.endsWith("]");
    String host = bracketed ? text.substring(1, text.length() - 1) : text;
    boolean valid = !host.isEmpty() && host.length() <= 255;
    for (int i = 0; valid && i < host.length(); i++) {
      char c = host.charAt(i);
      valid = c <= 'z' && (Character.isLetterOrDigit(c) || "._-:%".indexOf(c) >= 0);
    }
    if (!valid || (host.contains(":") && host.indexOf(':') == host.lastIndexOf(':'))) {
      throw InitFailure.of(source, text, "expected a host name or an address");
    }
    return host;
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
