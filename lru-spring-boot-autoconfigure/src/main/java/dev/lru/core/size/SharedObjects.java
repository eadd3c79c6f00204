package dev.lru.core.size;

import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an entry may point at but does not own. These weigh nothing, and the walk stops at them. */
final class SharedObjects {

    // By name, as none of these libraries need be present. Subtypes count too.
    private static final Set<String> TYPES = Set.of(
            "java.lang.ClassLoader",
            "java.lang.Enum",
            "java.lang.Module",
            "java.lang.Thread",
            "java.lang.ThreadGroup",
            "java.lang.invoke.MethodHandle",
            "java.lang.reflect.Member",
            "java.lang.reflect.Type",
            "java.nio.charset.Charset",
            "java.sql.Connection",
            "java.time.ZoneOffset",
            "java.time.chrono.Chronology",
            "java.time.zone.ZoneRules",
            "java.util.Currency",
            "java.util.Locale",
            "java.util.concurrent.Executor",
            "java.util.logging.Logger",
            "javax.sql.DataSource",
            "com.fasterxml.jackson.core.ObjectCodec",
            "dev.lru.core.Lru",
            "io.micrometer.core.instrument.MeterRegistry",
            "jakarta.persistence.EntityManager",
            "jakarta.persistence.EntityManagerFactory",
            "org.apache.commons.logging.Log",
            "org.apache.logging.log4j.Logger",
            "org.eclipse.persistence.sessions.Session",
            "org.slf4j.Logger",
            "org.springframework.beans.factory.BeanFactory",
            "org.springframework.cache.Cache",
            "org.springframework.cache.CacheManager",
            "org.springframework.core.ResolvableType",
            "org.springframework.core.convert.ConversionService",
            "org.springframework.core.env.PropertyResolver",
            "org.springframework.data.projection.ProjectionFactory",
            "org.springframework.data.repository.Repository",
            "tools.jackson.databind.ObjectMapper");

    // The only parts of Hibernate that hold the application's data. The rest is the session and its metadata.
    private static final Set<String> HIBERNATE_DATA = Set.of(
            "java.util.Collection",
            "java.util.Map",
            "jakarta.persistence.Tuple",
            "org.hibernate.cache.internal.QueryResultsCacheImpl$CacheItem",
            "org.hibernate.cache.spi.QueryKey",
            "org.hibernate.cache.spi.QueryKey$ParameterBindingsMemento",
            "org.hibernate.cache.spi.entry.CacheEntry",
            "org.hibernate.cache.spi.entry.CollectionCacheEntry",
            "org.hibernate.proxy.LazyInitializer");

    private SharedObjects() {}

    static boolean includes(Class<?> type) {
        Set<String> names = namesWithSupertypes(type);
        if (type.getName().startsWith("org.hibernate.")) {
            return names.stream().noneMatch(HIBERNATE_DATA::contains);
        }
        return names.stream().anyMatch(TYPES::contains);
    }

    /** Hibernate's enhancer chains each entity to all the others in its session. */
    static boolean isHeldBy(Field field) {
        return field.getName().startsWith("$$_hibernate_") && field.getName().endsWith("ManagedEntity");
    }

    static Set<String> namesWithSupertypes(Class<?> type) {
        Set<String> names = new HashSet<>();
        addWithSupertypes(type, names);
        return names;
    }

    private static void addWithSupertypes(@Nullable Class<?> type, Set<String> names) {
        if (type != null && names.add(type.getName())) {
            addWithSupertypes(type.getSuperclass(), names);
            for (Class<?> implemented : type.getInterfaces()) {
                addWithSupertypes(implemented, names);
            }
        }
    }
}
