package dev.lru.benchmarks;

import java.util.List;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;

/** The first start of an application in this JVM, and then its first annotated call. */
final class StartUp {

    static final List<String> FIGURES = List.of("ms until ready", "ms, first call");

    private StartUp() {}

    static Score score(Provider provider) {
        long start = System.nanoTime();
        try (ConfigurableApplicationContext context = new Application(
                        provider, Application.DEFAULT_CAPACITY, Bound.ENTRIES)
                .startWhole(WebApplicationType.NONE)) {
            long ready = System.nanoTime();
            context.getBean(Catalogue.class).oneArgument(1L);
            return Score.of((ready - start) / 1e6, (System.nanoTime() - ready) / 1e6);
        }
    }
}
