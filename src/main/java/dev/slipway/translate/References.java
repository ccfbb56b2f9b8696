package dev.slipway.translate;

import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** $(NAME), as a Pod has it in its command, arguments and variables. */
public final class References {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)]*)\\)");

  private References() {}

  /** The names that a text refers to. */
  public static Stream<String> in(String text) {
    return REFERENCE.matcher(text).results().map(found -> found.group(1)).filter(Objects::nonNull);
  }

  /** Why a command may not refer to this secret variable. */
  public static String exposes(String name) {
    return "$(%s) would put a secret on a command line, where other users can read it; read the variable in the program"
        .formatted(name);
  }
}
