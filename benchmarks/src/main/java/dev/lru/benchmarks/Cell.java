package dev.lru.benchmarks;

import java.util.List;
import java.util.Set;

/**
 * One measurement, which is taken for each of its providers.
 *
 * @param name such as {@code hit/sync/10k/2t}; cells with the same first part share a JVM for each provider
 * @param figures what the values of its score are, with their units
 */
record Cell(String name, List<String> figures, Set<Provider> providers, Jvm jvm, Measurement measurement) {

    String group() {
        return name.substring(0, name.indexOf('/'));
    }

    boolean isThroughput() {
        return measurement instanceof Throughput;
    }

    @FunctionalInterface
    interface Measurement {
        Score take(Provider provider, Arguments arguments) throws Exception;
    }
}
