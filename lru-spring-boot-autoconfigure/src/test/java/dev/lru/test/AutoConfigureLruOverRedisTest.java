package dev.lru.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.cache.CacheProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

@SpringBootTest(classes = AutoConfigureLruOverRedisTest.Application.class, properties = "spring.cache.type=redis")
@AutoConfigureLru
class AutoConfigureLruOverRedisTest {

    @EnableCaching
    @EnableConfigurationProperties(CacheProperties.class)
    static class Application {
        @Bean
        RedisConnectionFactory neverStarted() {
            LettuceConnectionFactory factory = new LettuceConnectionFactory();
            factory.setEarlyStartup(false);
            factory.setAutoStartup(false);
            return factory;
        }
    }

    @Test
    void outranksTheTypeInAnApplicationThatBindsBootsProperties(@Autowired CacheManager manager) {
        assertThat(manager).isInstanceOf(LruCacheManager.class);
    }
}
