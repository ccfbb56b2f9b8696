package dev.slipway.site.ssh;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.site.LoginException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An account on a host: a login node, or a jump host on the way to one. */
record Hop(String user, String host, int port) {
  static final int SSH_PORT = 22;

  private static final Pattern FORM =
      Pattern.compile(
          "(?:(?<user>\\S+)@)?(?:\\[(?<bracketed>[^\\]\\s]+)]|(?<host>[\\w.-]+))(?::(?<port>\\d{1,5}))?");

  static Hop parse(String text, String defaultUser) throws LoginException {
    Matcher form = FORM.matcher(text.strip());
    int port = form.matches() ? Integer.parseInt(requireNonNullElse(form.group("port"), "22")) : 0;
    if (port < 1 || port > 65_535) {
      throw new LoginException(
          LoginException.Kind.UNREACHABLE,
          "\"%s\" is not a host: write name, name:port or [IPv6]:port".formatted(text),
          null);
    }
    return new Hop(
        requireNonNullElse(form.group("user"), defaultUser),
        requireNonNullElse(form.group("host"), form.group("bracketed")),
        port);
  }

  /** The host as known_hosts spells it. */
  @Override
  public String toString() {
    return port == SSH_PORT ? host : "[" + host + "]:" + port;
  }
}
