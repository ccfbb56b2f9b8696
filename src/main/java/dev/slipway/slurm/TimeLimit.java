package dev.slipway.slurm;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How long a job may run.
 *
 * @param seconds -1 for no limit; 0 is sent as it is, and Slurm also takes it for no limit
 */
public record TimeLimit(long seconds) {
  public static final TimeLimit UNLIMITED = new TimeLimit(-1);

  private static final int MINUTE = 60;
  private static final int HOUR = 3600;
  private static final int DAY = 86_400;
  private static final int MOST_DAYS = 24_000; // Slurm counts the seconds in 31 bits.
  private static final int LONGEST_TEXT = 64;
  private static final Pattern CLOCK = Pattern.compile("(?:(\\d+)-)?(\\d+(?::\\d+){0,2})");
  private static final Pattern AMOUNT = Pattern.compile("(\\d+(?:\\.\\d+)?)\\s*([a-z]+)[\\s,]*");

  /** Reads any of Slurm's spellings, or amounts with units such as {@code 2h30m}. */
  public static TimeLimit parse(String text) {
    String plain = text.strip().toLowerCase(Locale.ROOT);
    if (plain.equals("unlimited") || plain.equals("infinite") || plain.equals("-1")) {
      return UNLIMITED;
    }
    if (plain.isEmpty() || plain.length() > LONGEST_TEXT) {
      throw unreadable(text);
    }
    Matcher clock = CLOCK.matcher(plain);
    BigDecimal seconds = clock.matches() ? ofClock(clock) : ofAmounts(plain, text);
    if (seconds.compareTo(BigDecimal.valueOf((long) MOST_DAYS * DAY)) > 0) {
      throw new IllegalArgumentException(
          "time limit \"%s\" is over %d days: write UNLIMITED".formatted(text, MOST_DAYS));
    }
    return new TimeLimit(seconds.setScale(0, RoundingMode.UP).longValueExact());
  }

  /** The value for {@code --time}. */
  public String slurm() {
    if (seconds < 0) {
      return "UNLIMITED";
    }
    String clock =
        String.format(
            Locale.ROOT,
            "%02d:%02d:%02d",
            seconds % DAY / HOUR,
            seconds % HOUR / MINUTE,
            seconds % MINUTE);
    return seconds < DAY ? clock : seconds / DAY + "-" + clock;
  }

  /** The limit as Slurm keeps it, in whole minutes rounded up; 0 for no limit. */
  public long minutes() {
    return (seconds + MINUTE - 1) / MINUTE;
  }

  /** Up to two fields start with minutes, unless they follow a count of days. */
  private static BigDecimal ofClock(Matcher clock) {
    String days = clock.group(1);
    String[] fields = clock.group(2).split(":", -1);
    int unit = days != null || fields.length == 3 ? HOUR : MINUTE;
    BigDecimal seconds = days == null ? BigDecimal.ZERO : times(days, DAY);
    for (String field : fields) {
      seconds = seconds.add(times(field, unit));
      unit /= 60;
    }
    return seconds;
  }

  private static BigDecimal ofAmounts(String plain, String text) {
    BigDecimal seconds = BigDecimal.ZERO;
    Matcher amount = AMOUNT.matcher(plain);
    for (int at = 0; at < plain.length(); at = amount.end()) {
      if (!amount.region(at, plain.length()).lookingAt()) {
        throw unreadable(text);
      }
      int unit =
          switch (amount.group(2)) {
            case "w", "week", "weeks" -> 7 * DAY;
            case "d", "day", "days" -> DAY;
            case "h", "hr", "hrs", "hour", "hours" -> HOUR;
            case "m", "min", "mins", "minute", "minutes" -> MINUTE;
            case "s", "sec", "secs", "second", "seconds" -> 1;
            default -> throw unreadable(text);
          };
      seconds = seconds.add(times(amount.group(1), unit));
    }
    return seconds;
  }

  private static BigDecimal times(String number, int unit) {
    return new BigDecimal(number).multiply(BigDecimal.valueOf(unit));
  }

  private static IllegalArgumentException unreadable(String text) {
    return new IllegalArgumentException(
        "time limit \"%s\" is not a length of time: write 2h30m, 90 (minutes) or 1-12:00:00"
            .formatted(text));
  }
}
