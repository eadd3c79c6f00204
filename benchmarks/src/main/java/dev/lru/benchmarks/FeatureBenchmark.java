package dev.lru.benchmarks;

import org.openjdk.jmh.annotations.Benchmark;
import org.springframework.context.ConfigurableApplicationContext;

/** Tagged and derived entries, beside plain ones in the same application. */
public class FeatureBenchmark extends AnnotatedCalls {

    private static final int TAGS = 100;

    private Catalogue catalogue;
    private Features features;

    @Override
    Application application(Workload workload) {
        return super.application(workload).with(Features.class);
    }

    @Override
    void lookUpBeans(ConfigurableApplicationContext context) {
        catalogue = context.getBean(Catalogue.class);
        features = context.getBean(Features.class);
    }

    @Benchmark
    public Object plain(Caller caller) {
        return catalogue.namedKey("north", caller.id());
    }

    @Benchmark
    public Object tagged(Caller caller) {
        return features.tagged(caller.id(), TAGS);
    }

    @Benchmark
    public Object derived(Caller caller) {
        return features.derived(caller.id());
    }
}
