package dev.slipway.init.input;

/** Whole numbers as options and variables spell them: decimal digits and nothing else. */
public final class Numbers {
  private Numbers() {}

  /** The number, or -1 if the text is not one. */
  public static long orNone(String text) {
    boolean valid = !text.isEmpty() && text.length() <= 18;
    for (int i = 0; valid && i < text.length(); i++) {
      valid = text.charAt(i) >= '0' && text.charAt(i) <= '9';
    }
    return valid ? Long.parseLong(text) : -1;
  }

  public static int between(String name, String text, int least, int most) {
    long number = orNone(text);
    if (number < least || number > most) {
      throw InitFailure.of(name, text, "expected a number from " + least + " to " + most);
    }
    return (int) number;
  }
}
