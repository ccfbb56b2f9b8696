package dev.slipway.init.input;

import static java.util.Objects.requireNonNull;

/** A failure of the init's own. Its message is the one line that the user sees. */
public final class InitFailure extends RuntimeException {
  public static final int EXIT_CODE = 125;

  private static final long serialVersionUID = 1;
  private static final int LONGEST_VALUE = 200;

  public InitFailure(String message) {
    super(message);
  }

  public InitFailure(String what, Exception cause) {
    super(what + ": " + cause.getMessage(), cause);
  }

  /** An option or a variable has a value that cannot be right. */
  public static InitFailure of(String name, String value, String why) {
    String shown =
        value.length() > LONGEST_VALUE ? value.substring(0, LONGEST_VALUE) + "..." : value;
    return new InitFailure(name + " \"" + shown + "\": " + why);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
