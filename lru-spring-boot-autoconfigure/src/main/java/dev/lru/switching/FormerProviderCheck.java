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
import java.util.Objects;
import java.util.function.BiFunction;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.core.io.DefaultResourceLoader;

/**
 * Stops start-up at whatever configures another provider and would be ignored. It runs once the singletons exist, when
 * it is known which beans the application uses itself. Readers are called from lambdas, so that none is linked unless
 * its library is there.
 */
public final class FormerProviderCheck {

    private static final String CACHE2K_FILE = "cache2k-springDefault.xml";

    private final ConfigurableListableBeanFactory beans;
    private final ClassLoader classLoader;
    private final Choices choices;
    private final FormerProvider former;
    private final SwitchingReport report;

    public FormerProviderCheck(ConfigurableListableBeanFactory beans, Environment environment, Choices choices) {
        this.beans = beans;
        this.classLoader = Objects.requireNonNull(beans.getBeanClassLoader());
        this.choices = choices;
        this.former = new FormerProvider(beans, environment, choices);
        this.report = new SwitchingReport(environment, choices);
    }

    /** Throws what {@code failure} makes of the problems and their fix, if there are any. */
    public void run(BiFunction<String, String, RuntimeException> failure) {
        if (!choices.starter()) {
            checkCaffeine();
            checkJCache();
            checkOthers();
            former.customizers().forEach(this::check);
            if (former.wasAutoDetected()) {
                checkAutoDetected(former.detect());
            }
        }
        if (former.wasAutoDetected() && former.detect().isShared()) {
            report.wasShared(former.detect());
        }
        report.stopIfNeeded(failure);
    }

    private void check(FormerProvider.Customizer customizer) {
        if (customizer.provider() == JCACHE) {
            ignoredBeanIfItSetsAnything(customizer.bean(), customizer.reader());
        } else {
            ignoredBean(customizer.provider(), customizer.bean(), customizer.reader());
        }
    }

    private void checkCaffeine() {
        for (String name : former.caffeineBuilders()) {
            Reader reader = into -> FormerCaffeine.readBuilder(beans.getBean(name), into);
            if (former.wasAutoDetected()
                    ? !SwitchingReport.read(reader).leftOut().isEmpty()
                    : isUnused(name)) {
                ignoredBean(CAFFEINE, name, reader);
            }
        }
        for (String name : former.beansOfObjects("com.github.benmanes.caffeine.cache.CacheLoader")) {
            if (former.wasAutoDetected() || isUnused(name)) {
                ignoredBean(CAFFEINE, name, into -> into.leaveOut("a CacheLoader"));
            }
        }
    }

    private void checkJCache() {
        former.property("spring.cache.jcache.provider")
                .ifPresent(provider -> report.ignored(JCACHE, "spring.cache.jcache.provider", into -> {}));
        former.property("spring.cache.jcache.config")
                .ifPresent(file -> report.ignored(
                        JCACHE,
                        "spring.cache.jcache.config",
                        into -> FormerEhcache.readFile(
                                new DefaultResourceLoader(classLoader)
                                        .getResource(file)
                                        .getURL(),
                                classLoader,
                                into)));
        for (String name : former.beansOf(FormerProvider.JCACHE_MANAGER)) {
            ignoredBean(JCACHE, name, into -> FormerJCache.readManager(beans.getBean(name), into));
        }
        // Boot gives it only to the caches in spring.cache.cache-names.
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
        former.property("spring.cache.infinispan.config")
                .ifPresent(file -> report.ignored(INFINISPAN, "spring.cache.infinispan.config", Reader.NONE));
    }

    /** These are configured in their own files or servers, with nothing to see under {@code spring.cache}. */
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
                if (classLoader.getResource(CACHE2K_FILE) != null) {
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
