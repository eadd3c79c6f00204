package dev.lru.benchmarks;

import java.util.Set;
import org.openjdk.jmh.runner.options.Options;

/**
 * One row of the report.
 *
 * @param name such as {@code hit/sync/10k/2t}; cells with the same first part share a JVM for each provider
 * @param jvms how many JVMs it takes to get a steady figure; the report gives their median
 */
record Cell(String name, String unit, Set<Provider> providers, int jvms, Measurement measurement) {

    static final String THROUGHPUT = "calls/µs";

    String group() {
        return name.substring(0, name.indexOf('/'));
    }

    @FunctionalInterface
    interface Measurement {
        Score take(Provider provider, Options jmhOptions) throws Exception;
    }
}
