package dev.lru.switching;

import java.util.Locale;

/** The cache providers that Boot can choose by itself, in the order in which it tries them. */
enum Provider {
    JCACHE("JCache", "org.springframework.cache.jcache.JCacheCacheManager", "javax.cache.Caching"),
    HAZELCAST("Hazelcast", "com.hazelcast.spring.cache.HazelcastCacheManager", "com.hazelcast.core.HazelcastInstance"),
    COUCHBASE(
            "Couchbase",
            "org.springframework.data.couchbase.cache.CouchbaseCacheManager",
            "org.springframework.data.couchbase.CouchbaseClientFactory"),
    INFINISPAN(
            "Infinispan",
            "org.infinispan.spring.embedded.provider.SpringEmbeddedCacheManager",
            "org.infinispan.manager.EmbeddedCacheManager"),
    REDIS(
            "Redis",
            "org.springframework.data.redis.cache.RedisCacheManager",
            "org.springframework.data.redis.connection.RedisConnectionFactory"),
    CACHE2K("cache2k", "org.cache2k.extra.spring.SpringCache2kCacheManager", "org.cache2k.Cache2kBuilder"),
    CAFFEINE(
            "Caffeine",
            "org.springframework.cache.caffeine.CaffeineCacheManager",
            "com.github.benmanes.caffeine.cache.Caffeine"),
    SIMPLE(
            "a concurrent map",
            "org.springframework.cache.concurrent.ConcurrentMapCacheManager",
            "java.util.concurrent.ConcurrentMap");

    final String title;
    final String managerClass;

    /** The library's main class. For a provider that connects to a server, Boot also needs a bean of this class. */
    final String mainClass;

    Provider(String title, String managerClass, String mainClass) {
        this.title = title;
        this.managerClass = managerClass;
        this.mainClass = mainClass;
    }

    /** Whether the instances of an application can share its entries, and so see each other's evicts. */
    boolean isShared() {
        return this == HAZELCAST || this == COUCHBASE || this == INFINISPAN || this == REDIS;
    }

    /** The provider's value for {@code spring.cache.type}. */
    String type() {
        return name().toLowerCase(Locale.ROOT);
    }
}
