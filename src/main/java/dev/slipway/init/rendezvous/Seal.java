package dev.slipway.init.rendezvous;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.security.MessageDigest;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Marks the lines of the TCP rendezvous as one run's. Each line carries an HMAC, so the token
 * itself never reaches a stranger's listener.
 */
record Seal(String key, String token) {
  static final int LONGEST_LINE = 1024;

  /** The line for a message, with its newline. */
  String close(String message) {
    return prefix() + signature(message) + " " + message + "\n";
  }

  /** The message in a line that ends with a newline, or null if the line is not this run's. */
  @Nullable String open(String line) {
    int space = line.startsWith(prefix()) ? line.indexOf(' ', prefix().length()) : -1;
    if (space < 0) {
      return null;
    }
    String given = line.substring(prefix().length(), space);
    String message = line.substring(space + 1, line.length() - 1);
    boolean genuine =
        MessageDigest.isEqual(given.getBytes(ISO_8859_1), signature(message).getBytes(ISO_8859_1));
    return genuine ? message : null;
  }

  private String prefix() {
    return "slipway/1 " + key + " ";
  }

  private String signature(String message) {
    return HexFormat.of()
        .formatHex(
            Hmac.sha256(token.getBytes(ISO_8859_1), (prefix() + message).getBytes(ISO_8859_1)));
  }
}
