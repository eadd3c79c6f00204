package dev.lru.benchmarks;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** One JMH benchmark method with its parameters. The score is the median iteration's. */
record Throughput(Class<? extends CacheState> type, String method, int threads, Map<String, Object> parameters)
        implements Cell.Measurement {

    private static final TimeValue ITERATION = TimeValue.milliseconds(250);

    Throughput with(String parameter, Object value) {
        Map<String, Object> more = new HashMap<>(parameters);
        more.put(parameter, value);
        return new Throughput(type, method, threads, more);
    }

    @Override
    public Score take(Provider provider, Options given) throws RunnerException {
        ChainedOptionsBuilder options = new OptionsBuilder()
                .parent(given)
                .include(Pattern.quote(type.getName() + "." + method) + "$")
                .param("provider", provider.name())
                .timeUnit(TimeUnit.MICROSECONDS)
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .threads(given.getThreads().orElse(threads))
                // Suite has already given this provider a JVM of its own.
                .forks(given.getForkCount().orElse(0))
                .warmupIterations(given.getWarmupIterations().orElse(3))
                .warmupTime(given.getWarmupTime().orElse(ITERATION))
                .measurementIterations(given.getMeasurementIterations().orElse(5))
                .measurementTime(given.getMeasurementTime().orElse(ITERATION))
                .verbosity(given.verbosity()
                        .orElse(given.getProfilers().isEmpty() ? VerboseMode.SILENT : VerboseMode.NORMAL));
        parameters.forEach((name, value) -> options.param(name, value.toString()));
        RunResult result = new Runner(options.build()).runSingle();
        return new Score(
                result.getPrimaryResult().getStatistics().getPercentile(50),
                result.getSecondaryResults()
                        .get("gc.alloc.rate.norm")
                        .getStatistics()
                        .getPercentile(50));
    }
}
