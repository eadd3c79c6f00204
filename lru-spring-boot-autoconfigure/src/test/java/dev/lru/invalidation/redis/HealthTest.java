package dev.lru.invalidation.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruRedisAutoConfiguration;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.actuate.autoconfigure.data.redis.RedisHealthContributorAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.data.redis.RedisReactiveHealthContributorAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.endpoint.EndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.health.HealthContributorAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.health.HealthEndpointAutoConfiguration;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthEndpoint;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration;
import org.springframework.boot.autoconfigure.data.redis.RedisReactiveAutoConfiguration;
import org.springframework.boot.autoconfigure.data.redis.RedisRepositoriesAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.data.annotation.Id;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.ReactiveStringRedisTemplate;
import org.springframework.data.redis.core.RedisHash;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.listener.RedisMessageListenerContainer;
import org.springframework.data.redis.repository.configuration.EnableRedisRepositories;
import org.springframework.data.repository.Repository;

/** The application's health while Redis is down. */
class HealthTest {

    @RegisterExtension
    final Deployment deployment = new Deployment();

    private int deadPort;
    private ApplicationContextRunner blocking;
    private ApplicationContextRunner reactive;

    @BeforeEach
    void aimAtAReservedPort() throws IOException {
        deadPort = deployment.own(new ReservedPort()).number();
        blocking = new ApplicationContextRunner()
                .withInitializer(context ->
                        AutoConfigurationPackages.register((BeanDefinitionRegistry) context, "dev.lru.freshness"))
                .withConfiguration(AutoConfigurations.of(
                        LruAutoConfiguration.class,
                        LruRedisAutoConfiguration.class,
                        RedisAutoConfiguration.class,
                        RedisReactiveAutoConfiguration.class,
                        RedisRepositoriesAutoConfiguration.class,
                        RedisHealthContributorAutoConfiguration.class,
                        EndpointAutoConfiguration.class,
                        HealthContributorAutoConfiguration.class,
                        HealthEndpointAutoConfiguration.class))
                .withPropertyValues(
                        "lru.redis.enabled=true",
                        "spring.data.redis.host=" + ReservedPort.HOST,
                        "spring.data.redis.port=" + deadPort);
        reactive = blocking.withConfiguration(
                AutoConfigurations.of(RedisReactiveHealthContributorAutoConfiguration.class));
    }

    @Test
    void isUpWithEitherIndicatorIfOnlyTheLinkUsesRedis() {
        assertHealth(blocking, Status.UP);
        assertHealth(reactive, Status.UP);
    }

    @Test
    void isUpWithAConnectionFactoryOfTheApplicationsOwn() {
        assertHealth(
                reactive.withBean(
                        LettuceConnectionFactory.class,
                        () -> new LettuceConnectionFactory(ReservedPort.HOST, deadPort)),
                Status.UP);
    }

    @ParameterizedTest
    @ValueSource(classes = {InAField.class, LazilyThroughAProvider.class, InAContainer.class, InARepository.class})
    void isDownIfTheApplicationUsesRedis(Class<?> beans) {
        assertHealth(reactive.withUserConfiguration(beans), Status.DOWN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "management.health.redis.enabled=true",
                "management.endpoint.health.group.ready.include=ping,redis",
                "management.endpoint.health.group.live.exclude[0]=redis",
                "lru.redis.enabled=false"
            })
    void isLeftToBootWith(String setting) {
        assertHealth(blocking.withPropertyValues(setting), Status.DOWN);
    }

    @Test
    void anIndicatorOfTheApplicationsOwnStays() {
        HealthIndicator own = () -> Health.outOfService().build();

        assertHealth(
                reactive.withBean("redisHealthContributor", HealthIndicator.class, () -> own), Status.OUT_OF_SERVICE);
    }

    private static void assertHealth(ApplicationContextRunner application, Status expected) {
        application
                .withPropertyValues("management.endpoints.web.exposure.include=health")
                .run(context -> assertThat(
                                context.getBean(HealthEndpoint.class).health().getStatus())
                        .isEqualTo(expected));
    }

    static class InAField {

        @Autowired
        StringRedisTemplate redis;
    }

    @Lazy
    record LazilyThroughAProvider(ObjectProvider<ReactiveStringRedisTemplate> redis) {}

    static class InAContainer {

        @Bean
        RedisMessageListenerContainer listeners(RedisConnectionFactory factory) {
            RedisMessageListenerContainer container = new RedisMessageListenerContainer();
            container.setConnectionFactory(factory);
            return container;
        }
    }

    @EnableRedisRepositories(considerNestedRepositories = true)
    static class InARepository {}

    @RedisHash
    record Session(@Id String id) {}

    interface Sessions extends Repository<Session, String> {}
}
