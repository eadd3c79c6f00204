package dev.lru.benchmarks;

import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;

/** The first start of an application in this JVM, and then its first annotated call. */
record StartUp(double millisUntilReady, double millisOfFirstCall) {

    private static StartUp first;

    static StartUp of(Provider provider) {
        if (first == null) {
            first = measure(provider);
        }
        return first;
    }

    private static StartUp measure(Provider provider) {
        long start = System.nanoTime();
        try (ConfigurableApplicationContext context =
                new Application(provider, 10_000, Bound.ENTRIES).startWhole(WebApplicationType.NONE)) {
            long ready = System.nanoTime();
            context.getBean(Catalogue.class).oneArgument(1L);
            return new StartUp((ready - start) / 1e6, (System.nanoTime() - ready) / 1e6);
        }
    }
}
