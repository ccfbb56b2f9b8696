package dev.slipway.cli.kube;

import java.net.URI;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Chooses a proxy as kubectl does: the kubeconfig's, or else HTTPS_PROXY less NO_PROXY. */
final class Proxies {
  private Proxies() {}

  /** Null for a direct connection. */
  static @Nullable URI choose(String host, String configured, Map<String, String> environment) {
    String url = configured;
    if (url.isEmpty() && !isExempt(host, variable(environment, "NO_PROXY"))) {
      url = variable(environment, "HTTPS_PROXY");
    }
    return url.isEmpty() ? null : URI.create(url.contains("://") ? url : "http://" + url);
  }

  private static String variable(Map<String, String> environment, String name) {
    String value = environment.getOrDefault(name, "");
    return value.isEmpty() ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "") : value;
  }

  private static boolean isExempt(String host, String exemptions) {
    if (host.equals("localhost") || host.startsWith("127.") || host.equals("::1")) {
      return true;
    }
    for (String entry : exemptions.split("[,\\s]+", -1)) {
      String domain = entry.replaceFirst("^\\*?\\.", "").replaceFirst(":\\d+$", "");
      if (entry.equals("*") || ("." + host).endsWith("." + domain) || inNetwork(host, entry)) {
        return true;
      }
    }
    return false;
  }

  private static boolean inNetwork(String host, String network) {
    String quad = "\\d{1,3}(\\.\\d{1,3}){3}";
    if (!host.matches(quad) || !network.matches(quad + "/\\d\\d?")) {
      return false;
    }
    String[] parts = network.split("/", -1);
    return (number(host) ^ number(parts[0])) >> (32 - Integer.parseInt(parts[1])) == 0;
  }

  private static long number(String quad) {
    return Arrays.stream(quad.split("\\.", -1))
        .mapToLong(Long::parseLong)
        .reduce(0, (high, low) -> high * 256 + low);
  }
}
