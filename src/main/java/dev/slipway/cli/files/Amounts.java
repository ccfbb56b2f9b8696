package dev.slipway.cli.files;

import dev.slipway.cli.kube.PluginException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes and counts, as people write them. */
public final class Amounts {
  private static final String UNITS = "kMGT";

  private Amounts() {}

  public static String files(long count) {
    return Long.toString(count).replaceAll("(?<=\\d)(?=(\\d{3})+$)", ",")
        + (count == 1 ? " file" : " files");
  }

  public static String bytes(long count) {
    if (count < 1000) {
      return count + " B";
    }
    int unit = 0;
    double value = count / 1000.0;
    while (value >= 999.95 && unit < UNITS.length() - 1) {
      value /= 1000;
      unit++;
    }
    long tenths = Math.round(value * 10);
    return tenths / 10
        + (tenths % 10 == 0 ? "" : "." + tenths % 10)
        + " "
        + UNITS.charAt(unit)
        + "B";
  }

  /** Reads 500M or 5GB as powers of 1000, and 5Gi or 5GiB as powers of 1024. */
  public static long parseBytes(String text) {
    Matcher size = Pattern.compile("(?i)(\\d+(?:\\.\\d+)?) ?(?:([kmgt])(i)?)?b?").matcher(text);
    if (!size.matches()) {
      throw new PluginException("\"" + text + "\" is not a size: write one such as 500MB or 5GB");
    }
    int power =
        size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
    return (long)
        (Double.parseDouble(size.group(1)) * Math.pow(size.group(3) == null ? 1000 : 1024, power));
  }
}
