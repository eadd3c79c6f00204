package dev.lru.autoconfigure;

import dev.lru.invalidation.redis.LettuceConnector;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.ClassUtils;

/** Finds or makes the Lettuce connection factory whose settings the link copies. */
final class LettuceFactorySource {

    /** Boot 3.5's names, and Boot 4's. */
    private static final List<String> BOOT_PREFIXES = List.of(
            "org.springframework.boot.autoconfigure.data.redis.Redis",
            "org.springframework.boot.data.redis.autoconfigure.DataRedis");

    private LettuceFactorySource() {}

    static LettuceConnectionFactory of(ConfigurableApplicationContext application, LastToClose lastToClose) {
        ObjectProvider<RedisConnectionFactory> factories = application.getBeanProvider(RedisConnectionFactory.class);
        RedisConnectionFactory own = factories.getIfUnique();
        if (own == null && factories.stream().findAny().isPresent()) {
            throw new LruSettingsException(
                    "lru.redis.enabled is true, but there are several RedisConnectionFactory beans.",
                    "Mark the one that should carry evictions as @Primary.");
        }
        LettuceConnectionFactory factory =
                own instanceof LettuceConnectionFactory lettuce ? lettuce : madeByBoot(application, lastToClose);
        if (LettuceConnector.hasStaticReplicas(factory)) {
            throw new LruSettingsException(
                    "lru.redis.enabled is true, but Redis is set up as a static list of a master and replicas, which"
                            + " has no pub/sub.",
                    "Replace spring.data.redis.masterreplica.nodes, or the RedisStaticMasterReplicaConfiguration, with"
                            + " spring.data.redis.host set to the master, or with spring.data.redis.sentinel."
                            + " spring.data.redis.lettuce.read-from still sends reads to the replicas.");
        }
        return factory;
    }

    /** Boot's auto-configuration backs off for another client's factory, so it runs in a context of its own. */
    private static LettuceConnectionFactory madeByBoot(
            ConfigurableApplicationContext application, LastToClose lastToClose) {
        ClassLoader classLoader = application.getClassLoader();
        String prefix = BOOT_PREFIXES.stream()
                .filter(each -> ClassUtils.isPresent(each + "AutoConfiguration", classLoader))
                .findFirst()
                .orElseThrow(() -> new LruSettingsException(
                        "lru.redis.enabled is true, but Boot's Redis auto-configuration is not on the class path.",
                        LruRedisAutoConfiguration.ADD_THE_STARTER));
        AnnotationConfigApplicationContext lettuce = new AnnotationConfigApplicationContext();
        lettuce.setClassLoader(classLoader);
        MutablePropertySources settings =
                new MutablePropertySources(application.getEnvironment().getPropertySources());
        settings.addFirst(new MapPropertySource("lru", Map.of("spring.data.redis.client-type", "lettuce")));
        lettuce.setEnvironment(new AbstractEnvironment(settings) {});
        String bootPackage = ClassUtils.getPackageName(prefix);
        Map<String, Object> beans = new LinkedHashMap<>();
        Stream.of(
                        prefix + "ConnectionDetails",
                        SslBundles.class.getName(),
                        RedisConfiguration.class.getName(),
                        bootPackage + ".ClientResourcesBuilderCustomizer",
                        bootPackage + ".LettuceClientConfigurationBuilderCustomizer",
                        bootPackage + ".LettuceClientOptionsBuilderCustomizer")
                .map(type -> ClassUtils.resolveClassName(type, classLoader))
                .forEach(type -> beans.putAll(application.getBeansOfType(type)));
        beans.forEach(lettuce.getBeanFactory()::registerSingleton);
        lettuce.register(ClassUtils.resolveClassName(prefix + "AutoConfiguration", classLoader));
        lettuce.refresh();
        lastToClose.add(lettuce::close);
        LettuceConnectionFactory factory = lettuce.getBean(LettuceConnectionFactory.class);
        // On localhost, each instance might find a server of its own, and believe itself in touch.
        if (hasTheDefaultHost(factory, application.getEnvironment()) && configuresItsOwnClient(application)) {
            throw new LruSettingsException(
                    "lru.redis.enabled is true, but Boot's settings do not say where Redis is, and the settings of the"
                            + " application's own client cannot be read.",
                    "Set spring.data.redis.host, url, sentinel or cluster, and any credentials.");
        }
        return factory;
    }

    private static boolean hasTheDefaultHost(LettuceConnectionFactory factory, Environment environment) {
        return !factory.isClusterAware()
                && !factory.isRedisSentinelAware()
                && factory.getHostName().equals("localhost")
                && factory.getPort() == environment.getProperty("spring.data.redis.port", int.class, 6379)
                && Stream.of("host", "url")
                        .noneMatch(name -> environment.containsProperty("spring.data.redis." + name));
    }

    private static boolean configuresItsOwnClient(ConfigurableApplicationContext application) {
        return Stream.of("config", "file")
                        .anyMatch(
                                name -> application.getEnvironment().containsProperty("spring.redis.redisson." + name))
                || DeclaredBean.allIn(application.getBeanFactory())
                        .filter(bean -> !bean.comesFrom(List.of("org.springframework.boot.", "org.redisson.")))
                        .map(DeclaredBean::type)
                        .anyMatch(type -> RedisConnectionFactory.class.isAssignableFrom(type)
                                || type.getName().equals("org.redisson.api.RedissonClient"));
    }
}
