package dev.lru.switching;

import static dev.lru.switching.Provider.CACHE2K;
import static dev.lru.switching.Provider.CAFFEINE;
import static dev.lru.switching.Provider.COUCHBASE;
import static dev.lru.switching.Provider.HAZELCAST;
import static dev.lru.switching.Provider.INFINISPAN;
import static dev.lru.switching.Provider.JCACHE;
import static dev.lru.switching.Provider.REDIS;
import static dev.lru.switching.Provider.SIMPLE;

import dev.lru.switching.SwitchingReport.Reader;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.core.io.Resource;

/**
 * Stops start-up at whatever configures another provider and would be ignored.
 * Readers are called from lambdas, so that none is linked unless
 * its library is there.
 */
final class FormerProviderCheck {

    private static final String CACHE2K_FILE = "cache2k-springDefault.xml";

    private final FormerProvider former;
    private final ConfigurableListableBeanFactory beans;
    private final SwitchingReport report;

    FormerProviderCheck(FormerProvider former, SwitchingReport report) {
        this.former = former;
        this.beans = former.beans;
        this.report = report;
    }

    void run() {
        if (!former.choices.starter()) {
            checkCaffeine();
            checkJCache();
            checkOthers();
            for (FormerProvider.Customizer customizer : former.customizers()) {
                if (customizer.provider() == JCACHE) {
                    ignoredBeanIfItSetsAnything(customizer.bean(), customizer.reader());
                } else {
                    ignoredBean(customizer.provider(), customizer.bean(), customizer.reader());
                }
            }
            if (former.wasAutoDetected) {
                checkAutoDetected(former.detect());
            }
        }
        if (former.wasAutoDetected && former.detect().isShared()) {
            report.wasShared(former.detect());
        }
    }

    private void checkCaffeine() {
        for (String name : former.caffeineBuilders()) {
            Reader reader = into -> FormerCaffeine.readBuilder(beans.getBean(name), into);
            if (former.wasAutoDetected ? !SwitchingReport.read(reader).leftOut().isEmpty() : isUnused(name)) {
                ignoredBean(CAFFEINE, name, reader);
            }
        }
        for (String name : former.beansOfObjects("com.github.benmanes.caffeine.cache.CacheLoader")) {
            if (former.wasAutoDetected || isUnused(name)) {
                ignoredBean(CAFFEINE, name, into -> into.leaveOut("a CacheLoader"));
            }
        }
    }

    private void checkJCache() {
        if (former.property("spring.cache.jcache.provider") != null) {
            report.ignored(JCACHE, "spring.cache.jcache.provider", into -> {});
        }
        String file = former.property("spring.cache.jcache.config");
        if (file != null) {
            Resource resource = new DefaultResourceLoader(former.classLoader).getResource(file);
            report.ignored(
                    JCACHE,
                    "spring.cache.jcache.config",
                    into -> FormerEhcache.readFile(resource.getURL(), former.classLoader, into));
        }
        for (String name : former.beansOf(FormerProvider.JCACHE_MANAGER)) {
            ignoredBean(JCACHE, name, into -> FormerJCache.readManager(beans.getBean(name), into));
        }
        // Boot gives a Configuration bean only to the caches in spring.cache.cache-names.
        if (!former.cacheNames().isEmpty()) {
            for (String name : former.beansOf("javax.cache.configuration.Configuration")) {
                ignoredBeanIfItSetsAnything(
                        name, into -> FormerJCache.readConfiguration(null, beans.getBean(name), into));
            }
        }
    }

    private void checkOthers() {
        for (String name : former.beansOf("org.springframework.data.redis.cache.RedisCacheConfiguration")) {
            ignoredBean(REDIS, name, into -> FormerRedis.readDefaults(beans.getBean(name), into));
        }
        if (former.property("spring.cache.infinispan.config") != null) {
            report.ignored(INFINISPAN, "spring.cache.infinispan.config", Reader.NONE);
        }
    }

    /** These providers are configured in their own files or servers, with nothing to see under {@code spring.cache}. */
    private void checkAutoDetected(Provider provider) {
        switch (provider) {
            case HAZELCAST ->
                report.replaced(
                        HAZELCAST,
                        HAZELCAST.title,
                        into -> FormerHazelcast.readInstance(
                                beans.getBean(
                                        former.beansOf(HAZELCAST.mainClass).get(0)),
                                into));
            case INFINISPAN -> report.replaced(INFINISPAN, INFINISPAN.title, Reader.NONE);
            // Ehcache alone reads no file unless it is told to.
            case JCACHE ->
                former.jcacheProviders().stream()
                        .filter(name -> !name.startsWith("org.ehcache.")
                                && former.jcacheProviders().size() == 1)
                        .forEach(name -> report.replaced(JCACHE, name, Reader.NONE));
            case CACHE2K -> {
                if (former.classLoader.getResource(CACHE2K_FILE) != null) {
                    report.ignored(CACHE2K, "the file " + CACHE2K_FILE, Reader.NONE);
                }
            }
            case COUCHBASE, REDIS, CAFFEINE, SIMPLE -> {}
        }
    }

    /** JCache needs a configuration for every cache, so many say nothing that matters here. */
    private void ignoredBeanIfItSetsAnything(String name, Reader reader) {
        Replacement found = SwitchingReport.read(reader);
        if (!found.lines().isEmpty() || !found.leftOut().isEmpty()) {
            ignoredBean(JCACHE, name, reader);
        }
    }

    private void ignoredBean(Provider provider, String name, Reader reader) {
        report.ignored(provider, "the bean '" + name + "'", reader);
    }

    private boolean isUnused(String name) {
        return beans.getDependentBeans(name).length == 0;
    }
}
