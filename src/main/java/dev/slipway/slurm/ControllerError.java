package dev.slipway.slurm;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A failure of any Slurm command that is the controller's, and passes. */
public enum ControllerError {
  /** The request may or may not have been carried out. */
  UNANSWERED(
      "Socket timed out",
      "Zero Bytes were transmitted",
      "send failure",
      "receive failure",
      "shutdown failure",
      "Unexpected message received",
      "Connection reset",
      "Broken pipe",
      "Transport endpoint",
      "missing socket"),
  /** The request was certainly not carried out. */
  UNAVAILABLE(
      "connect failure",
      "Connection refused",
      "Communication connection failure",
      "temporarily unavailable",
      "standby mode",
      "authentication error",
      "Munge encode failed",
      "configuration source",
      "Rate limit");

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> phrases;

  ControllerError(String... phrases) {
    this.phrases = List.of(phrases);
  }

  /** The passing failure that a command's complaint tells of, or null if it tells of none. */
  public static @Nullable ControllerError in(String complaint) {
    for (ControllerError error : values()) {
      if (mentions(complaint, error.phrases)) {
        return error;
      }
    }
    return null;
  }

  /** Every phrase by which such a failure is known, in lower case. */
  public static List<String> allPhrases() {
    List<String> all = new ArrayList<>();
    for (ControllerError error : values()) {
      for (String phrase : error.phrases) {
        all.add(phrase.toLowerCase(Locale.ROOT));
      }
    }
    return all;
  }

  static boolean mentions(String complaint, List<String> phrases) {
    String lower = complaint.toLowerCase(Locale.ROOT);
    for (String phrase : phrases) {
      if (lower.contains(phrase.toLowerCase(Locale.ROOT))) {
        return true;
      }
    }
    return false;
  }
}
