package dev.lru.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.context.annotation.Import;

/** Spring's versions hash a {@code SimpleKey} differently, and a hit must find it without building one. */
@SpringBootTest
@Import(SeveralArgumentsTest.Pages.class)
class SeveralArgumentsTest {

    static class Pages {
        @Cacheable("pages")
        public String find(Filter filter, int page) {
            return "loaded";
        }
    }

    static final class Filter {
        private int timesHashed;

        @Override
        public int hashCode() {
            timesHashed++;
            return 42;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Filter;
        }
    }

    @Test
    void aHitHashesItsArgumentsOnce(@Autowired Pages pages, @Autowired CacheManager caches) {
        caches.getCache("pages").put(new SimpleKey(new Filter(), 3), "cached");
        Filter filter = new Filter();

        assertThat(pages.find(filter, 3)).isEqualTo("cached");
        assertThat(filter.timesHashed).isOne();
    }
}
