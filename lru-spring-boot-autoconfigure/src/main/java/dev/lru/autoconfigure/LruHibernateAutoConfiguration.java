package dev.lru.autoconfigure;

import dev.lru.cache.LruCacheManager;
import dev.lru.hibernate.RegionFactoryChooser;
import dev.lru.hibernate.RegionFactoryChooser.Offer;
import dev.lru.hibernate.SecondLevelCache;
import dev.lru.sql.AutoEvict;
import dev.lru.sql.EntityLabels;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Offers the caches to Hibernate as its second-level cache. It is also part of {@code @DataJpaTest}, where there is
 * no cache unless the test asks for one, and Hibernate must start without.
 */
@AutoConfiguration(after = LruAutoConfiguration.class)
@Conditional(OnLruEnabledCondition.class)
public final class LruHibernateAutoConfiguration {

    private static final String HIBERNATE = "org.hibernate.cache.spi.RegionFactory";
    private static final String SPRING_ORM = "org.springframework.orm.jpa.AbstractEntityManagerFactoryBean";

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static BeanFactoryPostProcessor lruSecondLevelCache(Environment environment) {
        return beans -> {
            Optional<Boolean> enabled = WrittenSettings.flag("hibernate.enabled", environment);
            ClassLoader classLoader = beans.getBeanClassLoader();
            boolean present =
                    ClassUtils.isPresent(HIBERNATE, classLoader) && ClassUtils.isPresent(SPRING_ORM, classLoader);
            if (present && enabled.orElse(true)) {
                // Added from here, the post-processor also meets a persistence unit that another post-processor needs.
                beans.addBeanPostProcessor(OfferToHibernate.of(beans, environment, enabled.isPresent()));
            } else if (enabled.orElse(false)) {
                throw new LruSettingsException(
                        "lru.hibernate.enabled is true, but Hibernate or Spring ORM is not on the class path.",
                        "Add the dependency org.springframework.boot:spring-boot-starter-data-jpa, or remove the"
                                + " setting.");
            }
        };
    }

    /** A class of its own, so that nothing links to Hibernate until it is known to be present. */
    private record OfferToHibernate(Offer offer) implements BeanPostProcessor {

        static BeanPostProcessor of(BeanFactory beans, Environment environment, boolean outright) {
            Supplier<Optional<SecondLevelCache>> cache = SingletonSupplier.of(() ->
                    manager(beans, environment).map(manager -> new SecondLevelCache(manager, labels(beans))))::obtain;
            return new OfferToHibernate(new Offer(outright, cache));
        }

        private static @Nullable EntityLabels labels(BeanFactory beans) {
            return beans.containsBean(LruAutoEvictAutoConfiguration.BEAN)
                    ? new EntityLabels(beans.getBean(AutoEvict.class))
                    : null;
        }

        @Override
        public Object postProcessBeforeInitialization(Object bean, String name) {
            if (bean instanceof AbstractEntityManagerFactoryBean unit) {
                unit.getJpaPropertyMap().put(RegionFactoryChooser.OFFER, offer);
                if (unit.getBootstrapExecutor() != null && offer.mayBeTakenWith(unit.getJpaPropertyMap())) {
                    // Hibernate starts on another thread, which must not make beans while this one waits for it.
                    Optional<SecondLevelCache> unused = offer.cache().get();
                }
            }
            return bean;
        }

        /** The application's manager, or else a manager for the regions alone, unless caching is off. */
        private static Optional<LruCacheManager> manager(BeanFactory beans, Environment environment) {
            return Optional.ofNullable(
                            beans.getBeanProvider(LruCacheManager.class).getIfUnique())
                    .or(() -> OnNoOtherProviderCondition.cacheType(environment).equalsIgnoreCase("none")
                            ? Optional.empty()
                            : Optional.ofNullable(beans.getBeanProvider(LruCacheManagerFactory.class)
                                            .getIfAvailable())
                                    .map(LruCacheManagerFactory::create));
        }
    }
}
