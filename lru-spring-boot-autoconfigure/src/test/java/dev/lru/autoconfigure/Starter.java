package dev.lru.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ApplicationContext;

/** An application with the starter, Boot's own cache auto-configuration and one cached method. */
final class Starter {

    static final ApplicationContextRunner RUNNER = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    AopAutoConfiguration.class, CacheAutoConfiguration.class, LruAutoConfiguration.class))
            .withBean(CountingTickets.class);

    private Starter() {}

    interface Tickets {
        int of(String holder);
    }

    static class CountingTickets implements Tickets {
        private final AtomicInteger issued = new AtomicInteger();

        @Override
        @Cacheable("tickets")
        public int of(String holder) {
            return issued.incrementAndGet();
        }
    }

    static boolean caches(ApplicationContext context) {
        Tickets tickets = context.getBean(Tickets.class);
        return tickets.of("a") == tickets.of("a");
    }

    static Lru<Object, Object> lru(ApplicationContext context, String name) {
        return context.getBean(LruCacheManager.class).getCache(name).getNativeCache();
    }

    static void assertStopped(AssertableApplicationContext context, String... words) {
        assertThat(context)
                .getFailure()
                .rootCause()
                .isInstanceOf(LruSettingsException.class)
                .hasMessageContainingAll(words);
    }
}
