package dev.lru.benchmarks;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.profile.CompilerProfiler;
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
record Throughput(Class<?> type, String method, int threads, Map<String, Object> parameters)
        implements Cell.Measurement {

    static final List<String> FIGURES = List.of("calls/µs", "bytes a call");

    private static final int MOST_RUNS = 5;
    private static final double QUIET_COMPILER_MILLIS = 100;

    Throughput with(String parameter, Object value) {
        Map<String, Object> more = new HashMap<>(parameters);
        more.put(parameter, value);
        return new Throughput(type, method, threads, more);
    }

    @Override
    public Score take(Provider provider, Arguments arguments) throws RunnerException {
        Options given = arguments.jmh();
        TimeValue iteration = TimeValue.milliseconds(arguments.quick() ? 100 : 250);
        ChainedOptionsBuilder options = new OptionsBuilder()
                .parent(given)
                .include(Pattern.quote(type.getName() + "." + method) + "$")
                .param("provider", provider.name())
                .timeUnit(TimeUnit.MICROSECONDS)
                .addProfiler(GCProfiler.class)
                .addProfiler(CompilerProfiler.class)
                .shouldFailOnError(true)
                .threads(given.getThreads().orElse(threads))
                // Suite has already given this provider a JVM of its own.
                .forks(given.getForkCount().orElse(0))
                .warmupIterations(given.getWarmupIterations().orElse(3))
                .warmupTime(given.getWarmupTime().orElse(iteration))
                .measurementIterations(given.getMeasurementIterations().orElse(arguments.quick() ? 3 : 5))
                .measurementTime(given.getMeasurementTime().orElse(iteration))
                .verbosity(given.verbosity()
                        .orElse(given.getProfilers().isEmpty() ? VerboseMode.SILENT : VerboseMode.NORMAL));
        parameters.forEach((name, value) -> options.param(name, value.toString()));
        RunResult result = new Runner(options.build()).runSingle();
        for (int run = 1; run < MOST_RUNS && !arguments.quick() && wasCompiling(result); run++) {
            result = new Runner(options.build()).runSingle();
        }
        return Score.of(
                result.getPrimaryResult().getStatistics().getPercentile(50),
                result.getSecondaryResults()
                        .get("gc.alloc.rate.norm")
                        .getStatistics()
                        .getPercentile(50));
    }

    /** With few cores the compiler can lag by seconds, most of all behind two busy threads. */
    private static boolean wasCompiling(RunResult result) {
        return result.getSecondaryResults().get("compiler.time.profiled").getScore() > QUIET_COMPILER_MILLIS;
    }
}
