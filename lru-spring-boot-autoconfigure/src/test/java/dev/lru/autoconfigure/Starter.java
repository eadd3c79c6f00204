package dev.lru.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ApplicationContext;
import org.springframework.core.NestedExceptionUtils;

/** An application with the starter, Boot's own cache auto-configuration and one cached method. */
public final class Starter {

    public static final ApplicationContextRunner RUNNER = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    AopAutoConfiguration.class, CacheAutoConfiguration.class, LruAutoConfiguration.class))
            .withBean(CountingTickets.class);

    private Starter() {}

    public interface Tickets {
        int of(String holder);
    }

    /** Public, so that a class loader of a test's own can proxy it. */
    public static class CountingTickets implements Tickets {
        private final AtomicInteger issued = new AtomicInteger();

        @Override
        @Cacheable("tickets")
        public int of(String holder) {
            return issued.incrementAndGet();
        }
    }

    /** With it, Boot had chosen a provider before the starter came. */
    @EnableCaching
    public static class OwnCaching {}

    public static boolean caches(ApplicationContext context) {
        Tickets tickets = context.getBean(Tickets.class);
        return tickets.of("a") == tickets.of("a");
    }

    public static Lru<Object, Object> lru(ApplicationContext context, String name) {
        return context.getBean(LruCacheManager.class).getCache(name).getNativeCache();
    }

    /** The lines that the report says to add. */
    public static List<String> linesToAdd(AssertableApplicationContext context) {
        assertStopped(context, "Add to application.properties:");
        String report = NestedExceptionUtils.getMostSpecificCause(context.getStartupFailure())
                .getMessage();
        return report.split("application.properties:\n\n")[1]
                .split("\n\n")[0]
                .lines()
                .map(String::strip)
                .toList();
    }

    public static void assertStopped(AssertableApplicationContext context, String... words) {
        assertThat(context).hasFailed();
        assertThat(NestedExceptionUtils.getMostSpecificCause(context.getStartupFailure()))
                .isInstanceOf(LruSettingsException.class)
                .hasMessageContainingAll(words);
    }
}
