package dev.lru.autoconfigure;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/**
 * Removes Boot's Redis health indicator if only the link uses Redis, since the application works without it. It goes by
 * names, which are the same for the blocking and the reactive indicator and need none of Actuator's classes.
 */
final class RedisHealthRemover implements BeanFactoryPostProcessor {

    private static final String INDICATOR = "redisHealthContributor";
    private static final String DATA_REDIS = "org.springframework.data.redis.";

    /** Boot 3.5's packages, and Boot 4's. Their beans are there whether or not anything uses them. */
    private static final List<String> BOOT = List.of(
            "org.springframework.boot.autoconfigure.data.redis.",
            "org.springframework.boot.actuate.autoconfigure.data.redis.",
            "org.springframework.boot.data.redis.");

    /** The beans of Spring Data Redis that work by themselves. Boot has it register others even for no repository. */
    private static final List<String> ACTIVE = List.of(
            DATA_REDIS + "cache.",
            DATA_REDIS + "listener.",
            DATA_REDIS + "stream.",
            DATA_REDIS + "repository.support.");

    private final Environment environment;

    RedisHealthRemover(Environment environment) {
        this.environment = environment;
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        if (beans.containsBeanDefinition(INDICATOR)
                && DeclaredBean.named(INDICATOR, beans).comesFrom(BOOT)
                && !isAskedFor()
                && DeclaredBean.allIn(beans).noneMatch(RedisHealthRemover::usesRedis)) {
            ((BeanDefinitionRegistry) beans).removeBeanDefinition(INDICATOR);
            LogFactory.getLog(getClass())
                    .info("Only cache invalidation uses Redis, so it does not count towards health."
                            + " Set management.health.redis.enabled=true if it should.");
        }
    }

    /** Boot refuses to start if a health group names an indicator that is missing. */
    private boolean isAskedFor() {
        Map<String, String> groups = Binder.get(environment)
                .bind("management.endpoint.health.group", Bindable.mapOf(String.class, String.class))
                .orElseGet(Map::of);
        return environment.containsProperty("management.health.redis.enabled")
                || groups.values().stream()
                        .flatMap(names -> Stream.of(names.split("[,/]", -1)))
                        .anyMatch(name -> name.strip().equals("redis"));
    }

    private static boolean usesRedis(DeclaredBean bean) {
        if (bean.comesFrom(List.of(DATA_REDIS))) {
            return bean.comesFrom(ACTIVE);
        }
        // A connection factory of the application's own may be for the link alone.
        return !bean.comesFrom(BOOT)
                && !isConnectionFactory(bean.type())
                && bean.refersTo(RedisHealthRemover::reachesRedis);
    }

    private static boolean reachesRedis(Class<?> type) {
        String name = type.getName();
        return isConnectionFactory(type)
                || (name.startsWith(DATA_REDIS)
                        && !name.startsWith(DATA_REDIS + "connection.")
                        && !name.startsWith(DATA_REDIS + "serializer."));
    }

    private static boolean isConnectionFactory(Class<?> type) {
        return type.getName().startsWith(DATA_REDIS) && type.getName().endsWith("ConnectionFactory");
    }
}
