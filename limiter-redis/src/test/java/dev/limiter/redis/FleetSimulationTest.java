package dev.limiter.redis;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.spi.Outcome;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FleetSimulationTest {
  enum Traffic {
    EVEN,
    STICKY,
    SHIFTING,
    EDGE_BURSTS,
    JOINING_AND_LEAVING;

    /** Sends this many permits a minute, for four minutes. */
    void drive(SimulatedFleet fleet, int perMinute, int maxCost) {
      for (int sent = 0, calls = 0; sent < 4 * perMinute; calls++) {
        int cost = 1 + fleet.random.nextInt(maxCost);
        int size = fleet.members.size();
        SimulatedFleet.Member member =
            switch (this) {
              case EVEN -> fleet.members.get(calls % size);
              case STICKY -> fleet.members.get(0);
              case SHIFTING -> fleet.members.get(calls / 37 % size);
              case EDGE_BURSTS, JOINING_AND_LEAVING -> fleet.any();
            };
        member.send(cost);
        boolean endsMinute = (sent + cost) / perMinute > sent / perMinute;
        sent += cost;
        long evenNanos = cost * MINUTES.toNanos(1) / perMinute / 1000 * 1000;
        fleet.clock.advanceNanos(
            this != EDGE_BURSTS ? evenNanos : endsMinute ? MINUTES.toNanos(1) : 200_000);
        if (this == JOINING_AND_LEAVING && fleet.random.nextInt(perMinute / 15) == 0) {
          if (size > 1 && fleet.random.nextBoolean()) {
            fleet.leave();
          } else {
            IntStream.range(0, size < 4 ? 9 : 1).forEach(i -> fleet.join());
          }
        }
      }
      fleet.clock.advanceSeconds(1);
    }
  }

  @ParameterizedTest
  @EnumSource(Traffic.class)
  void noSpanAdmitsMoreThanTheTolerance(Traffic traffic) {
    for (int seed = 0; seed < 12; seed++) {
      SimulatedFleet fleet =
          new SimulatedFleet(seed, "1000/min", new int[] {20, 20, 4, 1}[seed % 4]);
      traffic.drive(fleet, seed % 2 == 0 ? 1500 : 6000, seed < 8 ? 1 : 5);
      assertThat(fleet.admitted.busiestSpan()).as("seed %s", seed).isBetween(990L, 1050L);
    }
  }

  @ParameterizedTest
  @EnumSource(Traffic.class)
  void aClientAtNinetyPercentIsNeverRefused(Traffic traffic) {
    for (int seed = 0; seed < 6; seed++) {
      SimulatedFleet fleet = new SimulatedFleet(seed, "1000/min", seed % 2 == 0 ? 20 : 3);
      traffic.drive(fleet, 900, 1);
      assertThat(fleet.refused).as("seed %s", seed).isZero();
      assertThat(fleet.waited)
          .as("credit is used, seed %s", seed)
          .isLessThan(fleet.decisions * 9 / 10);
    }
  }

  @Test
  void oldViewsRegainNoCreditWhenAFleetGrowsAndThenShrinks() {
    SimulatedFleet fleet = new SimulatedFleet(1, "1000/h", 0);
    for (int node = 0; node < 20; node++) {
      fleet.join();
      fleet.clock.advanceSeconds(4);
      fleet.members.get(node).send(1);
    }
    for (int node = 19; node >= 0; node--) {
      for (int i = 0; i < 1200; i++) {
        fleet.members.get(node).send(1);
        fleet.clock.advanceNanos(i < 50 ? 0 : 1_000_000);
      }
      var unused = fleet.members.remove(node).node.leave();
      fleet.clock.advanceSeconds(2);
    }
    assertThat(fleet.admitted.total()).isBetween(1000L, 1025L);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void anOutageDoesNotLockOutAClientAtNinetyPercent(int nodes) {
    SimulatedFleet fleet = new SimulatedFleet(1, "1000/min", nodes);
    fleet.members.forEach(SimulatedFleet.Member::disconnect);
    Traffic.EVEN.drive(fleet, 900, 1);
    fleet.members.forEach(SimulatedFleet.Member::connect);
    Traffic.EVEN.drive(fleet, 900, 1);
    assertThat(fleet.refused).isZero();
    assertThat(fleet.admitted.total()).isEqualTo(7200);
  }

  @Test
  void aSmallLimitIsExact() {
    SimulatedFleet fleet = new SimulatedFleet(1, "5/15min", 20);
    Traffic.EDGE_BURSTS.drive(fleet, 500, 1);
    assertThat(fleet.admitted.total()).isEqualTo(5);
  }

  @Test
  void oneNodeAdmitsExactlyTheLimit() {
    SimulatedFleet fleet = new SimulatedFleet(1, "1000/h", 1);
    Traffic.EVEN.drive(fleet, 6000, 1);
    assertThat(fleet.admitted.total()).isEqualTo(1000);
    assertThat(fleet.calls).isLessThan(400);
  }

  @Test
  void creditIsUsedOnlyIfEveryLimitHasIt() {
    SimulatedFleet fleet = new SimulatedFleet(1, "100000/h, 30/h fixed-window", 2);
    Traffic.EVEN.drive(fleet, 100, 1);
    assertThat(fleet.admitted.total()).isEqualTo(30);
    assertThat(fleet.any().remainingInRedis()).isEqualTo(100_000 - 30);
  }

  @Test
  void hammeringCostsAboutOneCallASecondPerNode() {
    SimulatedFleet fleet = new SimulatedFleet(1, "10/h", 4);
    fleet.any().send(10);
    fleet.clock.advanceSeconds(1);
    for (int i = 0; i < 4 * 100 * 60; i++) {
      fleet.members.get(i % 4).send(1);
      fleet.clock.advanceNanos(2_500_000);
    }
    assertThat(fleet.admitted.total()).isEqualTo(10);
    assertThat(fleet.calls).isBetween(4 * 55L, 4 * 90L);
  }

  @Test
  void aRefundFollowsItsPermitsWhetherUnsentInFlightOrConfirmed() {
    SimulatedFleet fleet = new SimulatedFleet(1, "1000/min", 1);
    SimulatedFleet.Member member = fleet.any();
    member.send(1);
    fleet.clock.advanceSeconds(1);
    for (int waitMillis : new int[] {0, 300, 1000}) {
      Outcome onCredit = member.request(3).getNow(null);
      fleet.clock.advanceMillis(waitMillis);
      member.counters().refund("k", onCredit);
      fleet.clock.advanceSeconds(1);
      assertThat(member.remainingInRedis()).isEqualTo(999);
    }
  }

  @Test
  void inAnOutageEachNodeAdmitsItsShareLessWhatItAlreadyHas() {
    SimulatedFleet fleet = new SimulatedFleet(1, "1000/h", 4);
    Traffic.EVEN.drive(fleet, 100, 1);
    fleet.members.forEach(SimulatedFleet.Member::disconnect);
    Traffic.EVEN.drive(fleet, 1000, 1);
    assertThat(fleet.admitted.total()).isEqualTo(1000);
    fleet.members.forEach(SimulatedFleet.Member::connect);
    fleet.clock.advanceSeconds(1);
    assertThat(fleet.any().remainingInRedis()).isZero();
  }

  @Test
  void afterALongOutageOnlyTheLastWindowIsReported() {
    SimulatedFleet fleet = new SimulatedFleet(1, "1000/min tolerance=0", 2);
    fleet.members.forEach(SimulatedFleet.Member::disconnect);
    Traffic.EVEN.drive(fleet, 60, 1);
    fleet.members.forEach(SimulatedFleet.Member::connect);
    fleet.clock.advanceSeconds(1);
    assertThat(1000 - fleet.any().remainingInRedis()).isBetween(57L, 60L);
  }

  @Test
  void aShareIsNeverLessThanOneRequest() {
    SimulatedFleet fleet = new SimulatedFleet(1, "10/h", 20);
    SimulatedFleet.Member member = fleet.any();
    member.disconnect();
    assertThat(Stream.of(11, 4, 4).map(cost -> member.request(cost).getNow(null).allows()))
        .containsExactly(false, true, false);
  }
}
