package dev.slipway.init.rendezvous;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.SmallFile;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;

/**
 * The secret by which a run's tasks know each other: the one that they are given, or else the
 * account's own, which is made in its home on first use.
 */
final class Token {
  static final String VARIABLE = "SLIPWAY_RENDEZVOUS_TOKEN";

  private static final String FOLDER = ".slipway-init";
  private static final String FILE = "rendezvous-token";
  private static final int DIGITS = 32;

  private Token() {}

  static String of(Environment env) {
    if (env.has(VARIABLE)) {
      return env.text(VARIABLE);
    }
    File home = new File(env.has("HOME") ? env.text("HOME") : System.getProperty("user.home"));
    File file = new File(new File(home, FOLDER), FILE);
    String token = SmallFile.orEmpty(file);
    if (token.isEmpty()) {
      offer(home);
      token = SmallFile.orEmpty(file);
    }
    if (token.isEmpty()) {
      throw new InitFailure(
          "the rendezvous needs a secret, and none can be kept in "
              + file
              + "; give every task the same "
              + VARIABLE);
    }
    return token;
  }

  /** No folder can be renamed onto one that holds a file, so of tasks that race one wins. */
  private static void offer(File home) {
    File draft = new File(home, FOLDER + "." + random(DIGITS));
    if (!draft.mkdir()) {
      return;
    }
    File file = new File(draft, FILE);
    if (draft.setExecutable(false, false) && draft.setExecutable(true, true)) {
      SmallFile.publish(file, random(DIGITS) + "\n");
      draft.renameTo(new File(home, FOLDER));
    }
    file.delete();
    draft.delete();
  }

  static String random(int digits) {
    try (InputStream random = new FileInputStream("/dev/urandom")) {
      byte[] bytes = new byte[digits / 2];
      new DataInputStream(random).readFully(bytes);
      return HexFormat.of().formatHex(bytes);
    } catch (IOException e) {
      throw new InitFailure("cannot make a token for the rendezvous", e);
    }
  }
}
