package dev.lru.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EvictTags;
import dev.lru.autoconfigure.LruCacheManagerFactory;
import dev.lru.core.Lru;
import dev.lru.invalidation.redis.RedisServer;
import dev.lru.testing.Logs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** The manual's recipe for a manager that adds the tenant to each cache's name. */
class TenantCachesTest {

    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    static class TenantCaches {

        @Bean
        CacheManager cacheManager(LruCacheManagerFactory factory) {
            CacheManager caches = factory.create();
            return new CacheManager() {
                @Override
                public Cache getCache(String name) {
                    return caches.getCache(name + ":" + Objects.requireNonNull(TENANT.get(), "No tenant"));
                }

                @Override
                public Collection<String> getCacheNames() {
                    return List.of();
                }
            };
        }
    }

    static class Menus {

        private final JdbcTemplate sql;
        private final AtomicInteger loads = new AtomicInteger();

        Menus(DataSource source) {
            sql = new JdbcTemplate(source);
        }

        @Cacheable("menus")
        @CacheTags("'role:' + #role")
        public String of(int role) {
            loads.incrementAndGet();
            return sql.queryForObject(
                    "select items from menu where tenant = ? and role = ?", String.class, TENANT.get(), role);
        }

        @CacheEvict(cacheNames = "menus", key = "#role")
        public void change(int role, String items) {
            changeWithNoEvict(role, items);
        }

        @EvictTags("'role:' + #role")
        public void changeByTag(int role, String items) {
            changeWithNoEvict(role, items);
        }

        public void changeWithNoEvict(int role, String items) {
            sql.update("update menu set items = ? where tenant = ? and role = ?", items, TENANT.get(), role);
        }

        public int loads() {
            return loads.get();
        }
    }

    @AutoClose
    private final CountingPool database = CountingPool.onH2(4);

    @BeforeEach
    void createTheMenus() {
        new JdbcTemplate(database).execute("""
                create table menu (tenant varchar(9), role int, items varchar(9), primary key (tenant, role));
                insert into menu values ('1', 7, 'one'), ('2', 7, 'two')""");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void eachTenantHasItsOwnCacheWithThePatternsSettings(CapturedOutput output) {
        try (ParityApp app = application("lru.caches[menus*].capacity=50", "lru.caches[menus*2].capacity=60")
                .start()) {
            Menus menus = app.bean(Menus.class);
            assertMenus(menus, "one", "two");
            as("1", () -> menus.change(7, "uno"));
            assertMenus(menus, "uno", "two");
            assertThat(menus.loads()).isEqualTo(3);
            as("2", () -> menus.changeByTag(7, "due"));
            assertMenus(menus, "uno", "due");

            as(
                    "1",
                    () -> assertThat(((Lru<?, ?>) app.cache("menus").getNativeCache()).capacity())
                            .isEqualTo(50));
            as(
                    "2",
                    () -> assertThat(((Lru<?, ?>) app.cache("menus").getNativeCache()).capacity())
                            .isEqualTo(60));
            assertThatThrownBy(() -> menus.of(7)).hasMessage("No tenant");
            assertThat(Logs.warnings(output)).isEmpty();
        }
    }

    @Test
    void autoEvictKeepsEachTenantRight() {
        try (ParityApp app = application("lru.caches[menus*].auto-evict=true", "lru.defaults.copy=true")
                .start()) {
            Menus menus = app.bean(Menus.class);
            awaitHits(menus);

            as("1", () -> menus.changeWithNoEvict(7, "uno"));

            assertMenus(menus, "uno", "two");
        }
    }

    @Test
    void aNewInstanceFindsEachTenantsOwnSharedValue(@TempDir Path directory) throws IOException {
        byte[] secret = new byte[32];
        new Random(1).nextBytes(secret);
        String[] settings = {
            "lru.caches[menus*].shared=true",
            "lru.caches[menus*].auto-evict=true",
            "lru.redis.timeout=10s",
            "lru.redis.secret=" + Base64.getEncoder().encodeToString(secret)
        };
        try (RedisServer redis = new RedisServer(directory)) {
            redis.start();
            try (ParityApp here = linkedTo(redis, settings);
                    ParityApp there = linkedTo(redis, settings)) {
                awaitHits(here.bean(Menus.class));
                Menus menus = there.bean(Menus.class);
                assertMenus(menus, "one", "two");
                assertThat(menus.loads()).isZero();

                as("1", () -> here.bean(Menus.class).changeWithNoEvict(7, "uno"));

                await().untilAsserted(() -> assertMenus(menus, "uno", "two"));
            }
            try (ParityApp writer = linkedTo(redis, settings)) {
                // The pool itself is no bean, so auto-evict does not see this write.
                new JdbcTemplate(database).update("update menu set items = 'due' where tenant = '2'");
                as("2", () -> writer.cache("menus").evict(7));
            }
            try (ParityApp restarted = linkedTo(redis, settings)) {
                assertMenus(restarted.bean(Menus.class), "uno", "due");
                assertThat(restarted.bean(Menus.class).loads()).isOne();
            }
        }
    }

    @Test
    void anEvictReachesOnlyThatTenantOnAnotherInstance(@TempDir Path directory) throws IOException {
        try (RedisServer redis = new RedisServer(directory)) {
            redis.start();
            try (ParityApp here = linkedTo(redis);
                    ParityApp there = linkedTo(redis)) {
                Menus menus = there.bean(Menus.class);
                awaitHits(menus);
                int loads = menus.loads();

                as("1", () -> here.bean(Menus.class).change(7, "uno"));

                await().untilAsserted(() -> assertMenus(menus, "uno", "two"));
                assertThat(menus.loads()).isEqualTo(loads + 1);
            }
        }
    }

    /** An instance may drop what it stored before its link was up. */
    private static void awaitHits(Menus menus) {
        await().until(() -> {
            int loads = menus.loads();
            assertMenus(menus, "one", "two");
            return menus.loads() == loads;
        });
    }

    private static void assertMenus(Menus menus, String first, String second) {
        as("1", () -> assertThat(menus.of(7)).isEqualTo(first));
        as("2", () -> assertThat(menus.of(7)).isEqualTo(second));
    }

    private static void as(String tenant, Runnable work) {
        TENANT.set(tenant);
        try {
            work.run();
        } finally {
            TENANT.remove();
        }
    }

    private ParityApp.Recipe application(String... properties) {
        return ParityApp.on(Stack.LRU)
                .jdbc(new DelegatingDataSource(database))
                .beans(TenantCaches.class, Menus.class)
                .properties(properties);
    }

    private ParityApp linkedTo(RedisServer redis, String... properties) {
        return application(properties)
                .automatic(RedisAutoConfiguration.class)
                .properties(
                        "spring.data.redis.host=127.0.0.1",
                        "spring.data.redis.port=" + redis.port(),
                        "lru.redis.enabled=true")
                .start();
    }
}
