package dev.lru.invalidation.redis;

import static dev.lru.invalidation.redis.Deployment.PATIENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruRedisAutoConfiguration;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.data.redis.RedisConnectionDetails;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** The link finds Redis by Boot's settings, whichever client the application uses. */
class ConnectionSettingsTest {

    @RegisterExtension
    final Deployment deployment = new Deployment();

    @Test
    void aUrl() throws IOException {
        RedisServer redis = deployment.redis("--requirepass", "word");

        assertEvictsTravel("spring.data.redis.url=redis://default:word@" + redis.address());
    }

    @Test
    void aCluster() throws IOException {
        RedisServer redis = deployment.clusterNode();
        assertThat(redis.command("CLUSTER ADDSLOTSRANGE 0 16383")).isEqualTo("+OK");

        assertEvictsTravel("spring.data.redis.cluster.nodes=" + redis.address());
    }

    @Test
    void aSentinelWithItsOwnPassword() throws IOException {
        int master = deployment.redis("--requirepass", "master-word").port();
        RedisServer sentinel = deployment.redis(
                "--requirepass", "sentinel-word", "--sentinel", "monitor", "main", ReservedPort.HOST, "" + master, "1");

        assertEvictsTravel(
                "spring.data.redis.password=master-word",
                "spring.data.redis.sentinel.password=sentinel-word",
                "spring.data.redis.sentinel.nodes=" + sentinel.address(),
                "spring.data.redis.sentinel.master=main");
    }

    @ParameterizedTest
    @ValueSource(classes = {Details.class, OwnLettuce.class})
    void aBeanOutranksTheProperties(Class<?> bean) throws IOException {
        int port = deployment.redis().port();
        int deadPort = deployment.own(new ReservedPort()).number();
        List<Class<?>> beans = bean == Details.class ? List.of(bean, OtherClient.class) : List.of(bean);
        Instance reader = deployment.join(port, PATIENT).fill("a", "b");

        deployment.start(deadPort, beans, PATIENT, "real.port=" + port).books().evict("a");

        reader.awaitKeys("b");
    }

    @Test
    void theDocumentedAclIsEnoughWithADatabaseAndAClientName() throws IOException {
        RedisServer redis = deployment.redis();
        assertThat(redis.command("ACL SETUSER link on >word +publish +subscribe &lru:*"))
                .isEqualTo("+OK");

        assertEvictsTravel(
                redis.port(),
                "spring.data.redis.username=link",
                "spring.data.redis.password=word",
                "spring.data.redis.client-name=shop",
                "spring.data.redis.database=1");
    }

    @Test
    void anAddressThatOnlyAnotherClientKnowsStopsStartUp() throws IOException {
        ApplicationContextRunner runner = new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(LruAutoConfiguration.class, LruRedisAutoConfiguration.class))
                .withPropertyValues(
                        "lru.redis.enabled=true",
                        "spring.data.redis.port="
                                + deployment.own(new ReservedPort()).number());

        for (ApplicationContextRunner application : List.of(
                runner.withUserConfiguration(OtherClient.class),
                runner.withPropertyValues("spring.redis.redisson.file=classpath:redisson.yaml"))) {
            application.run(context -> assertThat(context)
                    .getFailure()
                    .rootCause()
                    .hasMessageContainingAll("where Redis is", "spring.data.redis.host"));
        }
    }

    private void assertEvictsTravel(String... settings) throws IOException {
        assertEvictsTravel(deployment.own(new ReservedPort()).number(), settings);
    }

    /** From an application that uses Lettuce to an application that does not. */
    private void assertEvictsTravel(int port, String... settings) {
        List<String> all =
                Stream.concat(Stream.of(settings), Stream.of(PATIENT)).toList();
        Instance writer = deployment.join(port, all.toArray(String[]::new));
        String[] forJedis = Stream.concat(all.stream(), Stream.of("spring.data.redis.client-type=jedis"))
                .toArray(String[]::new);
        Instance reader = deployment
                .start(port, List.of(OtherClient.class), forJedis)
                .awaitUp()
                .fill("a", "b");

        writer.books().evict("a");

        reader.awaitKeys("b");
    }

    static class OtherClient {

        @Bean
        RedisConnectionFactory redisConnectionFactory() {
            return mock();
        }
    }

    static class OwnLettuce {

        @Bean
        LettuceConnectionFactory redisConnectionFactory(@Value("${real.port}") int port) {
            return new LettuceConnectionFactory(ReservedPort.HOST, port);
        }
    }

    static class Details {

        @Bean
        RedisConnectionDetails details(@Value("${real.port}") int port) {
            return new RedisConnectionDetails() {
                @Override
                public Standalone getStandalone() {
                    return Standalone.of(ReservedPort.HOST, port);
                }
            };
        }
    }
}
