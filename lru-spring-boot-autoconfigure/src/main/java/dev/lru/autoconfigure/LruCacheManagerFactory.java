package dev.lru.autoconfigure;

import dev.lru.annotation.CacheLifetime;
import dev.lru.cache.LruCacheCustomizer;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.LruClock;
import dev.lru.core.RemovalListener;
import dev.lru.intercept.LruCacheInterceptor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.CacheManager;
import org.springframework.cache.support.NoOpCacheManager;

/**
 * Makes cache managers that follow the {@code lru} settings and the application's customizer, listener and clock
 * beans. Inject it to define the manager yourself, say beside another one.
 */
public final class LruCacheManagerFactory implements SmartInitializingSingleton {

    private final WrittenSettings settings;
    private final ManagerRegistry managers;
    private final ConfigurableListableBeanFactory beans;
    private final List<RemovalListenerBean> listeners = new CopyOnWriteArrayList<>();
    private final Map<Map<String, SettingValue>, CacheSettings> bound = new ConcurrentHashMap<>();
    private volatile boolean used;

    LruCacheManagerFactory(WrittenSettings settings, ManagerRegistry managers, ConfigurableListableBeanFactory beans) {
        this.settings = settings;
        this.managers = managers;
        this.beans = beans;
    }

    /** Returns a new manager with its meters and diagnostics. The application context keeps it, and closes it. */
    public LruCacheManager create() {
        return create(new InheritedSettings());
    }

    LruCacheManager create(InheritedSettings inherited) {
        used = true;
        List<LruCacheCustomizer> customizers =
                beans.getBeanProvider(LruCacheCustomizer.class).orderedStream().toList();
        Contradictions.check(
                settings.ofEveryCache(inherited),
                () -> !customizers.isEmpty()
                        || DeclaredBean.allIn(beans).anyMatch(bean -> bean.hasMethodWith(CacheLifetime.class)));
        LruClock clock =
                Objects.requireNonNullElse(beans.getBeanProvider(LruClock.class).getIfAvailable(), LruClock.SYSTEM);
        List<RemovalListenerBean> ownListeners = new ArrayList<>();
        for (String name : beans.getBeanNamesForType(RemovalListener.class, true, false)) {
            ownListeners.add(new RemovalListenerBean(beans, name));
        }
        listeners.addAll(ownListeners);
        LruCacheManager manager = new LruCacheManager((name, builder) -> {
            Map<String, SettingValue> values = settings.of(name, inherited.of(name));
            if (!values.isEmpty()) {
                bound.computeIfAbsent(values, SettingsBinder::bind).applyTo(builder);
            }
            builder.clock(clock);
            ownListeners.forEach(builder::removalListener);
            customizers.forEach(customizer -> customizer.customize(name, builder));
        });
        managers.add(manager);
        return manager;
    }

    @Override
    public void afterSingletonsInstantiated() {
        listeners.forEach(RemovalListenerBean::connect);
        Log log = LogFactory.getLog(getClass());
        if (managers.byName().isEmpty() && !settings.names().isEmpty()) {
            warnIfAnotherProviderIsActive(log);
        }
        if (managers.byName().isEmpty()) {
            return;
        }
        if (!used && settings.hasCacheSettings()) {
            log.warn("lru.defaults and lru.caches do not reach an LruCacheManager that is made with 'new'."
                    + " Make it with the LruCacheManagerFactory bean, or remove those settings.");
        }
        if (beans.getBeanNamesForType(LruCacheInterceptor.class, false, false).length == 0) {
            log.warn("Cache annotations are handled by AspectJ, XML or a CacheInterceptor of the application's own,"
                    + " so an evict does not beat a running @Cacheable load. Use @EnableCaching in proxy mode.");
        }
    }

    private void warnIfAnotherProviderIsActive(Log log) {
        // This makes the lazy managers, of which one may turn out to be ours.
        List<String> others = beans.getBeanProvider(CacheManager.class).stream()
                .filter(manager -> !(manager instanceof NoOpCacheManager))
                .map(manager -> AopUtils.getTargetClass(manager).getSimpleName())
                .toList();
        // Or ours may belong to a parent context.
        boolean oursExists = !managers.byName().isEmpty() || others.contains(LruCacheManager.class.getSimpleName());
        if (!oursExists && !others.isEmpty()) {
            log.warn("These settings have no effect, because the application caches with "
                    + String.join(" and ", others) + ": "
                    + String.join(", ", settings.names())
                    + ". To use them, remove spring.cache.type and any CacheManager or Cache"
                    + " bean of that provider. To stay with it, remove them.");
        }
    }
}
