package dev.lru.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import dev.lru.test.Library.Shelf;
import dev.lru.test.Library.Shelves;
import dev.lru.verify.CacheChecks;
import dev.lru.verify.CheckOutcome;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

@DataJpaTest(showSql = false, properties = "lru.defaults.auto-evict=true")
@AutoConfigureLru(verify = true)
@Transactional(propagation = Propagation.NOT_SUPPORTED)
class AutoEvictInASliceTest {

    @Test
    void aWriteWithNoAnnotationLeavesNoWrongHit(@Autowired Shelves shelves, @Autowired LruCacheManager manager) {
        shelves.count();
        shelves.count();
        shelves.save(new Shelf());
        shelves.count();

        assertThat(shelves.count()).isOne();
        assertThat(CacheChecks.of(manager.getCache("shelves")).summary().counts())
                .isEqualTo(Map.of(CheckOutcome.RIGHT, 2L));
    }
}
