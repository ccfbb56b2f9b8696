package dev.slipway.slurm;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An amount of memory. Every unit is binary, as in Slurm: 64G, 64GB and 64Gi are the same.
 *
 * @param mebibytes 0 asks for all of a node's memory
 */
public record Memory(long mebibytes) {
  private static final BigDecimal KIBI = BigDecimal.valueOf(1024);
  private static final BigDecimal PEBIBYTE = KIBI.pow(3);
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,30}(?:\\.\\d{0,30})?|\\.\\d{1,30})\\s*(?:([kmgtp])i?b?)?");

  /** Reads Kubernetes' or Slurm's spelling, rounding up to a whole MiB. A bare number is MiB. */
  public static Memory parse(String text) {
    Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      throw new IllegalArgumentException(
          "memory \"%s\" is not a size: write 64Gi, 64G, 1.5T or a number of MiB".formatted(text));
    }
    int power = "kmgtp".indexOf(requireNonNullElse(size.group(2), "m"));
    BigDecimal mebibytes =
        new BigDecimal(size.group(1)).multiply(KIBI.pow(power)).divide(KIBI, 0, RoundingMode.UP);
    if (mebibytes.compareTo(PEBIBYTE) > 0) {
      throw new IllegalArgumentException(
          "memory \"%s\" is over 1 PiB: a bare number counts MiB, not bytes; write it as 64Gi"
              .formatted(text));
    }
    return new Memory(mebibytes.longValueExact());
  }

  /** The value for {@code --mem}, {@code --mem-per-cpu} or {@code --mem-per-gpu}. */
  public String slurm() {
    if (mebibytes == 0) {
      return "0";
    }
    return mebibytes % 1024 == 0 ? mebibytes / 1024 + "G" : mebibytes + "M";
  }
}
