package dev.limiter.internal.http;

import dev.limiter.http.HttpLimiterMXBean;
import dev.limiter.http.RefusedKey;
import dev.limiter.http.RuleStats;
import dev.limiter.internal.Text;
import dev.limiter.spi.Charge;
import dev.limiter.spi.Outcome;
import java.lang.System.Logger.Level;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanParameterInfo;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.jspecify.annotations.Nullable;

/** What an operator can see and do. */
final class Management implements HttpLimiterMXBean {
  private final LiveRules rules;
  private final Services services;
  private @Nullable ObjectName registered;

  Management(LiveRules rules, Services services) {
    this.rules = rules;
    this.services = services;
  }

  /** Takes the first free name of {@code name}, {@code name-2} and so on. */
  synchronized void register(String name) {
    for (int nth = 1; registered == null; nth++) {
      String unique = nth == 1 ? name : name + "-" + nth;
      String value = unique.matches("[\\w./ -]+") ? unique : ObjectName.quote(unique);
      try {
        ObjectName candidate = new ObjectName("dev.limiter:type=HttpLimiter,name=" + value);
        ManagementFactory.getPlatformMBeanServer().registerMBean(withParameterNames(), candidate);
        registered = candidate;
      } catch (InstanceAlreadyExistsException taken) {
        // Another limiter has this name, so try the next.
      } catch (JMException e) {
        throw new IllegalStateException(
            "Cannot register the MXBean; set jmx = false to do without", e);
      }
    }
  }

  /** A console would show them as p0 and p1. */
  private StandardMBean withParameterNames() {
    return new StandardMBean(this, HttpLimiterMXBean.class, true) {
      @Override
      protected String getParameterName(
          MBeanOperationInfo operation, MBeanParameterInfo parameter, int index) {
        return index == 0 ? "rule" : "key";
      }
    };
  }

  synchronized void unregister() {
    try {
      if (registered != null) {
        ManagementFactory.getPlatformMBeanServer().unregisterMBean(registered);
      }
    } catch (JMException e) {
      Engine.LOG.log(Level.DEBUG, "Someone else has unregistered " + registered, e);
    }
    registered = null;
  }

  @Override
  public Map<String, String> getRules() {
    Map<String, String> described = byQuota(quota -> quota.description);
    rules.book().rules.forEach((name, rule) -> described.put(name, rule.description));
    services.hooks.keyFunctions.keySet().forEach(name -> append(described, name, "key function"));
    services.hooks.planFunctions.keySet().forEach(name -> append(described, name, "plan function"));
    return described;
  }

  private static void append(Map<String, String> described, String rule, String note) {
    described.computeIfPresent(rule, (unused, settings) -> settings + "; " + note);
  }

  @Override
  public Map<String, RuleStats> getStats() {
    return byQuota(quota -> quota.monitor.stats());
  }

  @Override
  public Map<String, List<RefusedKey>> getMostRefused() {
    return byQuota(quota -> quota.monitor.mostRefused.top(services.epochNanos.getAsLong()));
  }

  private <T> Map<String, T> byQuota(Function<Quota, T> view) {
    Map<String, T> views = new TreeMap<>();
    rules
        .quotas()
        .values()
        .forEach(quota -> views.computeIfAbsent(quota.name, unused -> view.apply(quota)));
    return views;
  }

  @Override
  public List<String> peek(String rule, String key) {
    List<String> lines = new ArrayList<>();
    chargesByPlan(rule, key, false)
        .forEach(
            (plan, charges) -> {
              if (charges.isEmpty()) {
                lines.add(plan + ": unlimited");
              } else {
                peek(charges).forEach(o -> lines.add(plan + ": " + describe(o)));
              }
            });
    return lines;
  }

  private static String describe(Outcome outcome) {
    String state =
        switch (outcome.status()) {
          case FITS ->
              (outcome.remaining() == outcome.allowance().capacity()
                      ? "unused or unknown key, "
                      : "")
                  + outcome.remaining()
                  + " remaining";
          case EXCEEDS -> "0 remaining, retry in " + Policy.secondsUp(outcome.waitNanos()) + " s";
          case UNCOUNTED, UNAVAILABLE -> "the store is down";
        };
    return outcome.allowance().limit() + ", " + state;
  }

  @Override
  public boolean reset(String rule, String key) {
    boolean found = false;
    for (List<Charge> charges : chargesByPlan(rule, key, true).values()) {
      found |=
          peek(charges).stream()
              .anyMatch(outcome -> outcome.remaining() < outcome.allowance().capacity());
      charges.forEach(charge -> charge.counters().reset(charge.key()));
      services.waitingRoom.wake(charges);
    }
    return found;
  }

  private List<Outcome> peek(List<Charge> charges) {
    return charges.isEmpty() ? List.of() : services.store.peekAll(charges).join();
  }

  @Override
  public String fingerprint(String rule, String key) {
    Quota quota = quota(rule);
    return TopKeys.label(quota.normalize(key, rules.book().addresses), quota.hasSecretKeys());
  }

  private Map<String, List<Charge>> chargesByPlan(
      String rule, String typed, boolean withPreflights) {
    Quota quota = quota(rule);
    Plans plans = quota.plans;
    ClientAddresses addresses = rules.book().addresses;
    String stripped = Text.strip(typed);
    String key =
        quota
            .monitor
            .mostRefused
            .keyOf(stripped)
            .orElseGet(() -> quota.normalize(stripped, addresses));
    String address = addresses.keyOf(stripped);

    Map<String, List<Charge>> charges = new LinkedHashMap<>();
    plans.candidates(key).forEach((plan, policies) -> charges.put(plan, charges(policies, key)));
    if (quota.hasSecretKeys() && ClientAddresses.parseTyped(stripped) != null) {
      charges.put("anonymous", charges(plans.anonymous, address));
    }
    if (withPreflights) {
      charges.put("preflight", charges(plans.preflight, key));
      charges.put("anonymous preflight", charges(plans.anonymousPreflight, address));
    }
    return charges;
  }

  private static List<Charge> charges(Policy[] policies, String key) {
    List<Charge> charges = new ArrayList<>();
    Policy.addCharges(policies, key, 1, charges);
    return charges;
  }

  private Quota quota(String rule) {
    return RuleBook.find(rules.quotas(), Text.strip(rule), "rule");
  }
}
