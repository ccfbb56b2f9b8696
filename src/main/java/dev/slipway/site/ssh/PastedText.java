package dev.slipway.site.ssh;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Undoes what editors, shells and web forms do to keys on their way into a manifest. */
final class PastedText {
  private static final Pattern ON_ONE_LINE =
      Pattern.compile("(-----BEGIN [A-Z0-9 ]+-----)(.+?)(-----END [A-Z0-9 ]+-----)");

  private PastedText() {}

  /** Files that were joined can have one at the start of any line. */
  static String withoutByteOrderMarks(String text) {
    return text.replace("\uFEFF", "");
  }

  /** Gives a key its lines back, where they have become spaces or a typed \n. */
  static String privateKey(String text) {
    return ON_ONE_LINE
        .matcher(withoutByteOrderMarks(text).replace("\r", "").strip())
        .replaceAll(
            key ->
                Matcher.quoteReplacement(
                    key.group(1) + "\n" + lines(key.group(2)) + "\n" + key.group(3) + "\n"));
  }

  /** The headers of an older encrypted key have a space of their own, after the colon. */
  private static String lines(String body) {
    return body.replace("\\r", "").replace("\\n", " ").strip().replaceAll("(?<!:)\\s", "\n");
  }
}
