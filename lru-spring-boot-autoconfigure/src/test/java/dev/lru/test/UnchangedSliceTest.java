package dev.lru.test;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.OverrideAutoConfiguration;
import org.springframework.boot.test.autoconfigure.json.JsonTest;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.support.NoOpCacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.test.context.ContextConfiguration;

/** Without {@link AutoConfigureLru}, a slice starts and caches nothing. */
class UnchangedSliceTest {

    @EnableCaching
    static class Application {}

    @Nested
    @JsonTest
    @ContextConfiguration(classes = Application.class)
    class ThatBringsACacheManager {

        @Test
        void cachesNothing(@Autowired ApplicationContext context) {
            assertThat(context.getBean(CacheManager.class)).isInstanceOf(NoOpCacheManager.class);
            assertThat(context.getBeanNamesForType(TestClock.class)).isEmpty();
        }
    }

    /** As the slices of Boot 4 are. */
    @Nested
    @SpringBootTest(classes = Application.class, webEnvironment = SpringBootTest.WebEnvironment.NONE)
    @OverrideAutoConfiguration(enabled = false)
    class ThatBringsNone {

        @Test
        void cachesNothing(@Autowired CacheManager manager) {
            assertThat(manager).isInstanceOf(NoOpCacheManager.class);
        }
    }
}
