package dev.slipway.bench;

import java.util.Locale;
import java.util.stream.DoubleStream;

/** The rows of a benchmark's table. */
final class Figures {
  private Figures() {}

  static void row(String measure, String ours, String baseline, double ratio, String target) {
    String shown = Double.isNaN(ratio) ? "" : String.format(Locale.ROOT, "%.2f", ratio);
    System.out.println("| " + String.join(" | ", measure, ours, baseline, shown, target) + " |");
  }

  static double percentile(DoubleStream samples, int percent) {
    double[] sorted = samples.sorted().toArray();
    return sorted[(int) Math.ceil(sorted.length * percent / 100.0) - 1];
  }
}
