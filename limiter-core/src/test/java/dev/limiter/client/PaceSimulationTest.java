package dev.limiter.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.client.SimulatedServer.Dialect;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The promises about 429s and pace, in fake time, at the real rates. */
class PaceSimulationTest {
  private static final String SHOP_LIMIT = "2/s leaky-bucket burst=40";
  private static final double SHOP_BEST_SECONDS = (Simulation.CALLS - 40) / 2.0;
  private static final int SEEDS = 5;
  private static final int TWO_PERCENT = Simulation.CALLS / 50;

  private static Simulation shop(Dialect dialect, int seed) {
    return new Simulation(SimulatedServer.bucket(40, 2), dialect, seed);
  }

  private static void assertFlawless(Simulation run, double bestSeconds) {
    assertThat(run.refused).as("refusals").isZero();
    assertThat(bestSeconds / run.seconds).as("share of the best pace").isBetween(0.95, 1.0);
  }

  @ParameterizedTest
  @CsvSource({
    "SHOPIFY, 1, 8", "SHOPIFY, 1, 500", "SHOPIFY, 3, 24",
    "SILENT, 1, 8", "SILENT, 1, 500", "SILENT, 3, 24",
    "DRAFT_12, 1, 8", "GITHUB, 3, 24"
  })
  void keepsUpWithABucket(Dialect dialect, int nodes, int callers) {
    for (int seed = 0; seed < SEEDS; seed++) {
      assertFlawless(shop(dialect, seed).run(SHOP_LIMIT, nodes, callers), SHOP_BEST_SECONDS);
    }
  }

  @Test
  void keepsUpWithAWeightedWindow() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Simulation run = new Simulation(SimulatedServer.weightedWindow(50, 60), Dialect.SILENT, seed);
      assertFlawless(run.run("50/min weighted-window", 1, 8), 10 * 60);
    }
  }

  @Test
  void allowsForJitterInABucketOfOne() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Simulation run = new Simulation(SimulatedServer.bucket(1, 2), Dialect.SILENT, seed);
      assertFlawless(run.maxDelayMillis(15).run("2/s leaky-bucket burst=1", 1, 8), 499 / 2.0);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "50/s fixed-window, SILENT, 1",
    "50/s fixed-window, GITHUB, 1",
    "50/s fixed-window, DRAFT_7, 3",
    "50/s, DRAFT_12, 1",
    "50/s tolerance=50%, SILENT, 3"
  })
  void keepsUpWithWindowsWhereverTheyStart(String limit, Dialect dialect, int nodes) {
    for (int seed = 0; seed < SEEDS; seed++) {
      for (SimulatedServer server :
          List.of(
              SimulatedServer.fixedWindow(50, 1, seed * 0.24), SimulatedServer.slidingLog(50, 1))) {
        Simulation run = new Simulation(server, dialect, seed).maxDelayMillis(15);
        assertFlawless(run.run(limit, nodes, 8 * nodes), 9);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "SHOPIFY, 8",
    "SHOPIFY, 500",
    "GITHUB, 8",
    "DRAFT_7, 8",
    "DRAFT_10, 500",
    "DRAFT_12, 8"
  })
  void runsOnHeadersAlone(Dialect dialect, int callers) {
    for (int seed = 0; seed < SEEDS; seed++) {
      assertFlawless(shop(dialect, seed).run("", 1, callers), SHOP_BEST_SECONDS);
      if (dialect != Dialect.SHOPIFY) {
        Simulation log = new Simulation(SimulatedServer.slidingLog(50, 60), dialect, seed);
        assertFlawless(log.run("", 1, callers), 9 * 60);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"2/s leaky-bucket burst=40, 8", "2/s leaky-bucket burst=40, 500", "'', 500"})
  void theFirstBurstAllowsForWhatOthersHaveSpent(String limit, int callers) {
    Simulation run = shop(Dialect.SHOPIFY, 1).alreadySpent(38).run(limit, 1, callers);
    assertFlawless(run, (Simulation.CALLS - 2) / 2.0);
  }

  @ParameterizedTest
  @CsvSource({
    "2/s leaky-bucket burst=40, SHOPIFY, 1, 8",
    "2/s leaky-bucket burst=40, SHOPIFY, 1, 500",
    "2/s leaky-bucket burst=40, SHOPIFY, 3, 24",
    "2/s leaky-bucket burst=40, GITHUB, 1, 8",
    "'', SHOPIFY, 1, 8"
  })
  void sharesABucketWithAnotherProgram(String limit, Dialect dialect, int nodes, int callers) {
    for (int seed = 0; seed < SEEDS; seed++) {
      Simulation run = shop(dialect, seed).alreadySpent(20).rival(1).run(limit, nodes, callers);
      assertThat(run.refused).isLessThan(TWO_PERCENT);
      assertThat(run.seconds).isLessThan(1.2 * Simulation.CALLS);
    }
  }

  @ParameterizedTest
  @CsvSource({"50/s fixed-window, DRAFT_12", "50/s fixed-window, GITHUB", "'', DRAFT_10"})
  void sharesAWindowWithAnotherProgram(String limit, Dialect dialect) {
    for (int seed = 0; seed < SEEDS; seed++) {
      Simulation run =
          new Simulation(SimulatedServer.fixedWindow(50, 1, seed * 0.2), dialect, seed);
      run.maxDelayMillis(15).alreadySpent(25).rival(25).run(limit, 1, 8);
      assertThat(run.refused).isLessThan(TWO_PERCENT);
    }
  }

  @Test
  void slowsDownWhenRefusalsAreTheOnlySignOfAnotherProgram() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Simulation run = shop(Dialect.SILENT, seed).rival(1).run(SHOP_LIMIT, 1, 8);
      assertThat(run.refused).isLessThan(Simulation.CALLS / 20);
    }
  }
}
