package dev.lru.intercept.audit;

import java.util.Collection;
import java.util.stream.Collectors;

/**
 * One mistake.
 *
 * @param place the class and method, or the setting
 * @param certain whether it is certain to give wrong results, and so stops start-up
 */
record Finding(String place, String problem, String fix, boolean certain) {

    static Finding warning(String place, String problem, String fix) {
        return new Finding(place, problem, fix, false);
    }

    /** Lays out findings one under another, without repeats. */
    static String list(Collection<Finding> findings) {
        return findings.stream()
                .map(each -> "%n  - %s: %s%n    Fix: %s".formatted(each.place, each.problem, each.fix))
                .distinct()
                .sorted()
                .collect(Collectors.joining());
    }
}
