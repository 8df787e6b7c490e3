package dev.limiter.benchmarks;

import java.util.Locale;

/** Prints a Markdown table a row at a time. */
final class Table {
  private final String rowFormat;

  /** Both are cells separated by bars. */
  Table(String heading, String rowFormat) {
    this.rowFormat = "| " + rowFormat + " |%n";
    System.out.println("\n| " + heading + " |");
    System.out.println("|---".repeat(heading.split("\\|", -1).length) + "|");
  }

  void row(Object... cells) {
    System.out.printf(Locale.ROOT, rowFormat, cells);
  }
}
