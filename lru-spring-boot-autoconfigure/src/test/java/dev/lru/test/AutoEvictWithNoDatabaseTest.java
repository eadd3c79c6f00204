package dev.lru.test;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.CacheManager;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

@SpringJUnitConfig(AutoEvictWithNoDatabaseTest.Slice.class)
@AutoConfigureLru
@TestPropertySource(properties = "lru.defaults.auto-evict=true")
class AutoEvictWithNoDatabaseTest {

    static class Slice {}

    @Test
    void aSliceThatLeavesTheDatabaseOutStillCaches(@Autowired CacheManager manager) {
        manager.getCache("pages").get(1, () -> "first");

        assertThat(manager.getCache("pages").get(1, () -> "second")).isEqualTo("first");
    }
}
