package dev.limiter.benchmarks;

import java.util.Locale;

/** Prints a Markdown table a row at a time. Headings and formats are cells separated by bars. */
final class Table {
  private final String rowFormat;

  Table(String heading, String rowFormat) {
    this.rowFormat = rowFormat;
    System.out.println("\n| " + heading + " |");
    System.out.println("|---".repeat(heading.split("\\|", -1).length) + "|");
  }

  void row(Object... cells) {
    System.out.println("| " + String.format(Locale.ROOT, rowFormat, cells) + " |");
  }
}
