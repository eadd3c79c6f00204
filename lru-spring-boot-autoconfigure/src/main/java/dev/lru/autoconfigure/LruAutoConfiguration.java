package dev.lru.autoconfigure;

import dev.lru.budget.MemoryBudget;
import dev.lru.cache.LruCacheManager;
import dev.lru.cache.internal.CacheInternals;
import dev.lru.cache.internal.ManagerAttachment;
import dev.lru.diagnostics.Diagnostics;
import dev.lru.freshness.spring.RequestBoundaries;
import dev.lru.freshness.spring.SpringTransactions;
import dev.lru.freshness.spring.TransactionWatcher;
import dev.lru.intercept.EvictTagsOperation;
import dev.lru.intercept.LruCacheInterceptor;
import dev.lru.intercept.ProxyShortcutInstaller;
import dev.lru.switching.BootCacheClasses;
import dev.lru.switching.Choices;
import dev.lru.switching.FormerProvider;
import java.util.List;
import java.util.Objects;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Role;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * Turns caching on, and provides an {@link LruCacheManager} unless the application has chosen another provider. It
 * runs before Boot's own cache auto-configuration, which then backs off.
 */
@AutoConfiguration(
        beforeName = {
            BootCacheClasses.BOOT_3 + "CacheAutoConfiguration",
            BootCacheClasses.BOOT_4 + "CacheAutoConfiguration"
        })
@Conditional(OnLruEnabledCondition.class)
@EnableConfigurationProperties(LruProperties.class)
@ImportRuntimeHints(LruRuntimeHints.class)
public final class LruAutoConfiguration {

    private static final int CEILINGS_IN_HEAP = 4;

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static WrittenSettings lruWrittenSettings(ConfigurableEnvironment environment) {
        return new WrittenSettings(environment);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static SettingsBinder lruSettingsBinder(ObjectProvider<WrittenSettings> settings) {
        return new SettingsBinder(settings::getObject);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ManagerRegistry lruManagerRegistry() {
        return new ManagerRegistry();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static LruCacheManagerFactory lruCacheManagerFactory(
            WrittenSettings settings, ManagerRegistry managers, ConfigurableListableBeanFactory beans) {
        return new LruCacheManagerFactory(settings, managers, beans);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static MemoryBudget lruMemoryBudget(WrittenSettings settings, ObjectProvider<Diagnostics> diagnostics) {
        Diagnostics watcher = diagnostics.getIfAvailable(() -> new Diagnostics(false));
        long heap = Runtime.getRuntime().maxMemory();
        WrittenSettings.Line memory = settings.starterLine("memory").orElse(null);
        return memory == null
                ? MemoryBudget.ceiling(heap / CEILINGS_IN_HEAP, watcher)
                : MemoryBudget.shared(memory.value().asPartOfHeap(heap), watcher);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ManagerAttachment lruMemoryAttachment(MemoryBudget budget) {
        return manager -> manager.forEachCache(cache -> budget.add(cache.getName(), cache.getNativeCache()));
    }

    /** Applies with any provider: choosing Redis for production must not turn every {@code @Cacheable} off. */
    @Order(1)
    @EnableCaching
    @ConditionalOnMissingBean(value = CacheAspectSupport.class, search = SearchStrategy.CURRENT)
    static final class Caching {}

    @Order(2)
    @ConditionalOnMissingBean(CacheManager.class)
    @Conditional(OnNoOtherProviderCondition.class)
    static final class Manager {

        @Bean
        static LruCacheManager cacheManager(
                LruCacheManagerFactory factory, FormerProvider former, ConfigurableListableBeanFactory beans) {
            InheritedSettings inherited = new InheritedSettings();
            former.bequeath(inherited);
            LruCacheManager manager = factory.create(inherited);
            List<String> names = former.cacheNames();
            if (names.isEmpty() || former.allowedOtherNames()) {
                names.forEach(manager::getCache);
            } else {
                manager.setCacheNames(names);
            }
            BootCacheClasses.customize(manager, beans, Objects.requireNonNull(beans.getBeanClassLoader()));
            return manager;
        }

        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static FormerProvider lruFormerProvider(
                ConfigurableListableBeanFactory beans, ConfigurableEnvironment environment, WrittenSettings settings) {
            Choices choices = new Choices(
                    OnNoOtherProviderCondition.isLruChosen(environment),
                    beans.getBeanNamesForType(Caching.class, true, false).length == 0,
                    settings.starterLine("redis.enabled").isPresent(),
                    settings.starterLine("hibernate.enabled").isPresent());
            return new FormerProvider(beans, environment, choices, LruSettingsException::new);
        }
    }

    /** Applies with any manager, since the application's may be ours under another declared type, or wrap ours. */
    @Order(3)
    @ConditionalOnBean(CacheManager.class)
    static final class Interception {

        @Bean
        @Primary
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        @Conditional(OnStockInterceptorCondition.class)
        static LruCacheInterceptor lruCacheInterceptor(
                @Qualifier(OnStockInterceptorCondition.STOCK_INTERCEPTOR) CacheInterceptor stock,
                ManagerRegistry managers) {
            return new LruCacheInterceptor(
                    stock,
                    () -> managers.byName().values().stream()
                            .map(CacheInternals::of)
                            .toList());
        }

        @Bean
        @Primary
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        @Conditional(OnStockInterceptorCondition.AndSource.class)
        static CacheOperationSource lruCacheOperationSource() {
            return EvictTagsOperation.source();
        }

        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static ProxyShortcutInstaller lruProxyShortcutInstaller() {
            return new ProxyShortcutInstaller();
        }
    }

    @Order(3)
    @ConditionalOnBean(CacheManager.class)
    @ConditionalOnClass(name = "org.springframework.transaction.TransactionManager")
    static final class Transactions {

        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static SpringTransactions lruTransactions() {
            return new SpringTransactions();
        }

        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static TransactionWatcher lruTransactionWatcher(SpringTransactions transactions) {
            return new TransactionWatcher(transactions);
        }

        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static ManagerAttachment lruTransactionAttachment(SpringTransactions transactions) {
            return manager -> CacheInternals.of(manager).watch(transactions);
        }
    }

    @Order(3)
    @ConditionalOnBean(CacheManager.class)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static final class Requests {

        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static RequestBoundaries lruRequestBoundaries() {
            return new RequestBoundaries();
        }
    }
}
