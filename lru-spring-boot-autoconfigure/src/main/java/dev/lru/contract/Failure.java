package dev.lru.contract;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A sequence whose last step broke the contract.
 *
 * @param findings each broken rule with its evidence, the one to blame first
 * @param actual the cache's order after the step, or null if it could not be had
 */
record Failure(
        Sequence sequence,
        Map<Rule, String> findings,
        List<Long> before,
        List<Long> expected,
        @Nullable List<Object> actual,
        @Nullable RuntimeException thrown) {

    Rule rule() {
        return findings.keySet().iterator().next();
    }

    int step() {
        return sequence.operations().size();
    }

    String describe(String cacheName) {
        String broken = findings.entrySet().stream()
                .map(finding -> finding.getKey().statement() + ". Here " + finding.getValue() + ".")
                .collect(Collectors.joining("\n  Also broken: "));
        return """
                %s breaks the LRU contract.
                  %s
                  Sequence:       %s
                  Step:           %s
                  Order before:   %s (oldest first)
                  Order after:    %s
                  Expected after: %s
                """.formatted(
                        cacheName,
                        broken,
                        sequence.name(),
                        step() == 0
                                ? "0, making the cache"
                                : step() + ", " + sequence.operations().get(step() - 1),
                        before,
                        actual == null ? "unknown" : actual,
                        expected);
    }
}
