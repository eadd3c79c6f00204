package dev.lru.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

@SpringBootTest
@Import({SecondManagerTest.SecondManager.class, SecondManagerTest.Covers.class})
class SecondManagerTest {

    @Test
    void eachMethodUsesItsOwnManager(
            @Autowired Titles titles,
            @Autowired Covers covers,
            @Autowired LruCacheManager ours,
            @Qualifier("plain") CacheManager plain) {
        titles.find(1, () -> "title");

        assertThat(covers.find(1)).isSameAs(covers.find(1));
        assertThat(titles.find(1, () -> "loaded again")).isEqualTo("title");
        assertThat(ours.getCacheNames()).containsExactly("titles");
        assertThat(plain.getCacheNames()).containsExactly("covers");
    }

    static class SecondManager {

        @Bean(defaultCandidate = false)
        CacheManager plain() {
            return new ConcurrentMapCacheManager();
        }
    }

    static class Covers {

        @Cacheable(cacheNames = "covers", cacheManager = "plain")
        public Object find(int id) {
            return new Object();
        }
    }
}
