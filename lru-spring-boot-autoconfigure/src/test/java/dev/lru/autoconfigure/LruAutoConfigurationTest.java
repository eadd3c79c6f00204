package dev.lru.autoconfigure;

import static dev.lru.autoconfigure.Starter.RUNNER;
import static dev.lru.autoconfigure.Starter.caches;
import static dev.lru.autoconfigure.Starter.lru;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.autoconfigure.Starter.Tickets;
import dev.lru.cache.LruCacheManager;
import dev.lru.intercept.LruCacheInterceptor;
import dev.lru.testing.Logs;
import java.util.Arrays;
import org.aopalliance.aop.Advice;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.cache.CacheManagerCustomizer;
import org.springframework.boot.autoconfigure.cache.CacheProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.cache.concurrent.ConcurrentMapCache;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.config.CacheManagementConfigUtils;
import org.springframework.cache.interceptor.BeanFactoryCacheOperationSourceAdvisor;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.cache.support.NoOpCacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;

@ExtendWith(OutputCaptureExtension.class)
class LruAutoConfigurationTest {

    @EnableCaching(order = 7)
    static class OwnEnableCaching {}

    static class OwnConfigurer implements CachingConfigurer {
        // A common shape, and a cycle if the interceptor asked for the configurer too soon.
        OwnConfigurer(Tickets tickets, CacheManager manager) {}

        @Override
        public KeyGenerator keyGenerator() {
            return (target, method, arguments) -> "custom-" + arguments[0];
        }
    }

    static class TwoManagers {
        @Bean
        @Primary
        CacheManager local(LruCacheManagerFactory factory) {
            return factory.create();
        }

        @Bean
        CacheManager other() {
            return new ConcurrentMapCacheManager();
        }
    }

    @EnableCaching
    static class OwnInterceptor {
        @Bean
        @Primary
        CacheInterceptor own(CacheOperationSource source) {
            CacheInterceptor interceptor = new CacheInterceptor();
            interceptor.setCacheOperationSource(source);
            return interceptor;
        }
    }

    static class BootCustomizers {
        @Bean
        CacheManagerCustomizer<LruCacheManager> ours() {
            return manager -> manager.getCache("customized");
        }

        @Bean
        CacheManagerCustomizer<ConcurrentMapCacheManager> anothers() {
            return manager -> manager.getCache("wrong");
        }
    }

    @EnableConfigurationProperties(CacheProperties.class)
    static class BindsBootsProperties {}

    static class LatePostProcessor implements BeanPostProcessor {}

    @Test
    void cachesWithNoConfigurationThoughCaffeineAndRedisAreOnTheClassPath() {
        RUNNER.run(context -> {
            assertThat(context).getBean("cacheManager").isInstanceOf(LruCacheManager.class);
            assertThat(caches(context)).isTrue();
            assertThat(lru(context, "tickets").oldestFirst()).containsExactly("a");
            assertThat(lru(context, "tickets").capacity()).isEqualTo(10_000);
            assertThat(advice(context)).singleElement().isInstanceOf(LruCacheInterceptor.class);
        });
    }

    @Test
    void keepsTheOrderOfTheUsersEnableCaching() {
        RUNNER.withUserConfiguration(OwnEnableCaching.class).run(context -> {
            assertThat(caches(context)).isTrue();
            assertThat(advice(context)).singleElement().isInstanceOf(LruCacheInterceptor.class);
            assertThat(context.getBean(BeanFactoryCacheOperationSourceAdvisor.class)
                            .getOrder())
                    .isEqualTo(7);
        });
    }

    @Test
    void followsTheUsersConfigurerAndWarnsOfNoPostProcessor(CapturedOutput output) {
        RUNNER.withUserConfiguration(OwnConfigurer.class, LatePostProcessor.class)
                // Spring's own JCache advice asks for the configurer too soon, with any provider.
                .withBean(
                        BeanFactoryPostProcessor.class,
                        () -> beans -> ((BeanDefinitionRegistry) beans)
                                .removeBeanDefinition(CacheManagementConfigUtils.JCACHE_ADVISOR_BEAN_NAME))
                .run(context -> {
                    assertThat(caches(context)).isTrue();
                    assertThat(lru(context, "tickets").oldestFirst()).containsExactly("custom-a");
                    assertThat(output).doesNotContain("not eligible");
                    assertThat(Logs.warnings(output)).isEmpty();
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void worksLazilyWithEitherKindOfProxy(boolean classProxies) {
        RUNNER.withPropertyValues("spring.aop.proxy-target-class=" + classProxies)
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .run(context -> {
                    assertThat(caches(context)).isTrue();
                    assertThat(AopUtils.isCglibProxy(context.getBean(Tickets.class)))
                            .isEqualTo(classProxies);
                });
    }

    @Test
    void backsOffForTheUsersManagerWhichThenCaches() {
        RUNNER.withBean(ConcurrentMapCacheManager.class).run(context -> {
            assertThat(context).doesNotHaveBean(LruCacheManager.class);
            assertThat(caches(context)).isTrue();
        });
    }

    @Test
    void backsOffForAnotherProviderWhichThenCaches() {
        RUNNER.withPropertyValues("spring.cache.type=caffeine", "spring.cache.caffeine.spec=softValues")
                .run(context -> {
                    assertThat(context).getBean(CacheManager.class).isInstanceOf(CaffeineCacheManager.class);
                    assertThat(context).doesNotHaveBean(LruCacheInterceptor.class);
                    assertThat(caches(context)).isTrue();
                });
    }

    @Test
    void backsOffForCachesDefinedAsBeans() {
        RUNNER.withBean(Cache.class, () -> new ConcurrentMapCache("tickets")).run(context -> {
            assertThat(caches(context)).isTrue();
            assertThat(context.getBean(Cache.class).get("a")).isNotNull();
        });
    }

    @Test
    void enabledChoosesUsOverCacheBeansAndAllowsBootsProperties() {
        RUNNER.withBean(Cache.class, () -> new ConcurrentMapCache("tickets"))
                .withUserConfiguration(BindsBootsProperties.class)
                .withPropertyValues("lru.enabled=true")
                .run(context -> assertThat(context).hasSingleBean(LruCacheManager.class));
    }

    @Test
    void saysWhatToWriteWhereBootsPropertiesRefuseTheType() {
        RUNNER.withUserConfiguration(BindsBootsProperties.class)
                .withPropertyValues("spring.cache.type=lru")
                .run(context -> assertThat(new CacheTypeFailureAnalyzer()
                                .analyze(context.getStartupFailure())
                                .getAction())
                        .contains("lru.enabled=true"));
    }

    @Test
    void warnsOnceOfSettingsThatAnotherProviderIgnores(CapturedOutput output) {
        RUNNER.withPropertyValues("spring.cache.type=caffeine", "lru.enabled=true", "lru.caches.a.capacity=1")
                .run(context -> assertThat(context).doesNotHaveBean(LruCacheManager.class));

        assertThat(output)
                .containsOnlyOnce("have no effect")
                .contains("CaffeineCacheManager: lru.enabled, lru.caches.a.capacity.");
    }

    @Test
    void doesNotWarnWithNoSettingsNoCachingOrALazyManager(CapturedOutput output) {
        RUNNER.withPropertyValues("spring.cache.type=caffeine")
                .run(context -> assertThat(context).hasNotFailed());
        RUNNER.withPropertyValues("spring.cache.type=none", "lru.defaults.capacity=1")
                .run(context -> assertThat(context).hasNotFailed());
        RUNNER.withUserConfiguration(TwoManagers.class)
                .withPropertyValues("lru.defaults.capacity=1")
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .run(context -> assertThat(context).hasNotFailed());

        assertThat(Logs.warnings(output)).isEmpty();
    }

    @Test
    void cachesNothingForTypeNone() {
        RUNNER.withPropertyValues("spring.cache.type=none").run(context -> {
            assertThat(context).getBean(CacheManager.class).isInstanceOf(NoOpCacheManager.class);
            assertThat(caches(context)).isFalse();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"spring.cache.type=", "spring.cache.type=LRU", "lru.enabled=", "lru.enabled=yes"})
    void staysOnFor(String property) {
        RUNNER.withPropertyValues(property).run(context -> assertThat(context).hasSingleBean(LruCacheManager.class));
    }

    @Test
    void leavesNoTraceWhenDisabled() {
        RUNNER.withPropertyValues("lru.enabled=false", "lru.misspelt=1").run(context -> {
            assertThat(context).doesNotHaveBean(CacheAspectSupport.class);
            assertThat(context.getBeanDefinitionNames()).noneMatch(name -> name.startsWith("lru"));
            assertThat(caches(context)).isFalse();
        });
    }

    @Test
    void aManagerFromTheFactoryHasTheSettingsAndOurInterceptor(CapturedOutput output) {
        RUNNER.withUserConfiguration(TwoManagers.class)
                .withPropertyValues("lru.defaults.capacity=3")
                .run(context -> {
                    assertThat(lru(context, "tickets").capacity()).isEqualTo(3);
                    assertThat(advice(context)).singleElement().isInstanceOf(LruCacheInterceptor.class);
                    assertThat(Logs.warnings(output)).isEmpty();
                });
    }

    @Test
    void warnsThatSettingsDoNotReachAManagerMadeByHand(CapturedOutput output) {
        RUNNER.withBean(LruCacheManager.class, LruCacheManager::new)
                .withPropertyValues("lru.defaults.capacity=3")
                .run(context -> {
                    assertThat(advice(context)).singleElement().isInstanceOf(LruCacheInterceptor.class);
                    assertThat(output).contains("LruCacheManagerFactory bean");
                });
    }

    @Test
    void yieldsToTheUsersPrimaryInterceptorAndSaysWhatThatCosts(CapturedOutput output) {
        RUNNER.withUserConfiguration(OwnInterceptor.class)
                .run(context -> assertThat(advice(context)).containsExactly(context.getBean("own", Advice.class)));

        assertThat(output).contains("does not beat a running @Cacheable load");
    }

    @Test
    void cacheNamesFixTheSetOfCaches() {
        RUNNER.withPropertyValues("spring.cache.cache-names=tickets, books,").run(context -> {
            CacheManager manager = context.getBean(CacheManager.class);
            assertThat(manager.getCacheNames()).containsExactlyInAnyOrder("tickets", "books");
            assertThat(manager.getCache("other")).isNull();
        });
    }

    @Test
    void appliesThoseOfBootsCustomizersThatFit() {
        RUNNER.withUserConfiguration(BootCustomizers.class)
                .run(context -> assertThat(context.getBean(CacheManager.class).getCacheNames())
                        .containsExactly("customized"));
    }

    @Test
    void hintsAtWhatItCallsByReflection() {
        RuntimeHints hints = new RuntimeHints();
        new LruRuntimeHints().registerHints(hints, getClass().getClassLoader());

        assertThat(RuntimeHintsPredicates.reflection()
                        .onMethod(CacheManagerCustomizer.class, "customize")
                        .invoke())
                .accepts(hints);
        assertThat(RuntimeHintsPredicates.reflection().onField(SimpleKey.class, "params"))
                .accepts(hints);
    }

    private static Advice[] advice(ApplicationContext context) {
        return Arrays.stream(((Advised) context.getBean(Tickets.class)).getAdvisors())
                .map(Advisor::getAdvice)
                .toArray(Advice[]::new);
    }
}
