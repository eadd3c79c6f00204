package dev.lru.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import dev.lru.test.Library.Shelf;
import dev.lru.test.Library.Shelves;
import java.time.Duration;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

@DataJpaTest(showSql = false, properties = "lru.caches.shelves.expire-after-write=5m")
@AutoConfigureLru
class AutoConfigureLruTest {

    @Autowired
    Shelves shelves;

    @Autowired
    TestClock clock;

    @Autowired
    LruCacheManager manager;

    @RepeatedTest(2)
    void cachesInsideTheTestsTransaction() {
        assertThat(shelves.count()).isZero();
        shelves.save(new Shelf());

        assertThat(shelves.count()).isZero();
    }

    @Test
    void entriesExpireInsideTheTestsTransaction() {
        shelves.count();
        shelves.save(new Shelf());
        clock.advance(Duration.ofMinutes(5));

        assertThat(shelves.count()).isOne();
    }

    @Test
    void theClockCannotGoBack() {
        assertThatIllegalArgumentException().isThrownBy(() -> clock.advance(Duration.ofSeconds(-1)));
    }

    @Nested
    @Transactional(propagation = Propagation.NOT_SUPPORTED)
    class WithoutATransaction {

        @RepeatedTest(2)
        void startsEmptyAndExpiresOnTheTestClock() {
            Lru<Object, Object> lru = manager.getCache("shelves").getNativeCache();
            assertThat(lru.size()).isZero();

            shelves.count();
            clock.advance(Duration.ofMinutes(4));
            shelves.count();
            clock.advance(Duration.ofMinutes(1));
            shelves.count();

            assertThat(lru.stats()).extracting("hits", "misses").containsExactly(1L, 2L);
        }
    }
}
