package dev.lru.benchmarks;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.Assert;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Calls to annotated methods, through their proxy. Checks that each hits or misses as its traffic says. */
public abstract class AnnotatedCalls extends CacheState {

    private static final int WARM_UP_ROUNDS = 10;
    private static final int WARM_UP_KEYS = 500;

    abstract void lookUpBeans(ConfigurableApplicationContext context);

    /** The methods whose results cache2k's Spring cache cannot hold. */
    Set<String> asynchronous() {
        return Set.of();
    }

    /** A caller that suits every method. */
    Caller newCaller() {
        return new Caller();
    }

    @Setup
    public void start(Workload workload, BenchmarkParams params) {
        lookUpBeans(application(workload).reuse(this::warmEveryShape));
        String name = StringUtils.unqualify(params.getBenchmark());
        Method measured =
                shapes().filter(shape -> shape.getName().equals(name)).findAny().orElseThrow();
        Keys keys = workload.keysToFill();
        int first = countLoads(measured, keys);
        int second = countLoads(measured, keys);
        Assert.state(
                first == keys.length() && second == (workload.traffic == Traffic.MISSES ? first : 0),
                () -> "Two passes over %d keys ran the method %d and %d times".formatted(keys.length(), first, second));
        System.gc();
    }

    @TearDown
    public void checkLoads(Workload workload) {
        boolean hits = workload.traffic == Traffic.HITS;
        Assert.state(
                Catalogue.takeLoaded() != hits,
                hits ? "A call missed in a benchmark of hits" : "No call missed in a benchmark of misses");
    }

    /** An application has many cached methods, so the JIT must not see only the measured one. */
    private void warmEveryShape(ConfigurableApplicationContext context) {
        lookUpBeans(context);
        for (int round = 1; round <= WARM_UP_ROUNDS; round++) {
            Keys keys = Keys.first(round * WARM_UP_KEYS, KeyType.REQUEST.ofId);
            shapes().forEach(shape -> countLoads(shape, keys));
        }
    }

    private Stream<Method> shapes() {
        return Arrays.stream(getClass().getMethods())
                .filter(method -> method.isAnnotationPresent(Benchmark.class))
                .filter(method ->
                        provider != Provider.CACHE2K || !asynchronous().contains(method.getName()));
    }

    /** Makes one call for each key. */
    private int countLoads(Method shape, Keys keys) {
        Caller caller = newCaller();
        caller.keys = keys;
        Catalogue.takeLoaded();
        int loads = 0;
        for (int i = 0; i < keys.length(); i++) {
            ReflectionUtils.invokeMethod(shape, this, caller);
            loads += Catalogue.takeLoaded() ? 1 : 0;
        }
        return loads;
    }
}
