package dev.limiter.examples.webhooks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class WebhooksTest {
  @Test
  @Timeout(120)
  void thePacerEndsThe429s() throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream console = System.out;
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      Webhooks.main(new String[0]);
    } finally {
      System.setOut(console);
    }
    assertThat(printed.toString(UTF_8))
        .containsPattern("without the pacer: +[0-9]+ served, +[1-9][0-9]* answered 429")
        .containsPattern("with the pacer: +100 served, +0 answered 429");
  }
}
