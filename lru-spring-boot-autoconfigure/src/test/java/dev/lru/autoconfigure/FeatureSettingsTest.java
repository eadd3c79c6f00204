package dev.lru.autoconfigure;

import static dev.lru.autoconfigure.Starter.RUNNER;
import static dev.lru.autoconfigure.Starter.assertStopped;
import static dev.lru.autoconfigure.Starter.lru;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.util.Throwables.getStackTrace;

import dev.lru.codec.Secret;
import dev.lru.core.Lru;
import dev.lru.core.inspect.Features;
import dev.lru.core.inspect.Inspection;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.mock.env.MockEnvironment;

/** The settings that turn a feature on, and the secret. */
class FeatureSettingsTest {

    private static final byte[] BYTES = "thirty-two bytes, none is random".getBytes(US_ASCII);
    static final String SECRET = Base64.getEncoder().encodeToString(BYTES);

    @Test
    void reachTheCache() {
        RUNNER.withPropertyValues("lru.defaults.verify=2%", "lru.caches.a.verify=none", "lru.caches.b.copy=true")
                .run(context -> {
                    assertThat(Inspection.of(lru(context, "a")).features())
                            .isEqualTo(new Features(0, false, false, false));
                    assertThat(Inspection.of(lru(context, "b")).features())
                            .isEqualTo(new Features(0.02, false, false, true));
                });
        assertThat(Inspection.of(Lru.builder().autoEvict(true).build()).features())
                .isEqualTo(new Features(0, true, false, false));
        assertThat(Inspection.of(Lru.builder().shared(true).build()).features())
                .isEqualTo(new Features(0, false, true, false));
    }

    @ParameterizedTest
    @CsvSource({"1%,0.01", "1 %,0.01", "1\u00A0%,0.01", "0.5%,0.005", ".5%,0.005", "100%,1", "0%,0", "0,0", "off,0"})
    void verifyIsReadAsPeopleTypeIt(String text, double share) {
        WrittenSettings written = new WrittenSettings(new MockEnvironment().withProperty("lru.defaults.verify", text));

        assertThat(SettingsBinder.bind(written.of("any", Map.of())).verify()).isEqualTo(new Percentage(share));
    }

    @ParameterizedTest
    @ValueSource(doubles = {-0.1, 1.5, Double.NaN})
    void theBuilderRefusesWhatIsNoShare(double share) {
        assertThatIllegalArgumentException().isThrownBy(() -> Lru.builder().verify(share));
    }

    @Test
    void aConditionSeesWhatIsOnForAnyCache() {
        MockEnvironment environment = new MockEnvironment()
                .withProperty("lru.defaults.verify", "0.0 %")
                .withProperty("lru.caches[a.b].autoEvict", "true")
                .withProperty("lru.defaults.shared", "false");
        environment
                .getPropertySources()
                .addLast(new MapPropertySource("outranked", Map.of("lru.defaults.shared", true)));

        assertThat(LruProperties.isAnySet(environment, "auto-evict")).isTrue();
        assertThat(LruProperties.isAnySet(environment, "verify")).isFalse();
        assertThat(LruProperties.isAnySet(environment, "shared")).isFalse();
        assertThat(LruProperties.isAnySet(environment, "copy")).isFalse();
        assertThat(LruProperties.isAnySet(environment.withProperty("lru.caches.a.verify", "0.01%"), "verify"))
                .isTrue();
    }

    @Test
    void theSecretIsBoundButHasNoText() {
        RUNNER.withPropertyValues("lru.redis.secret=" + SECRET).run(context -> {
            LruProperties properties = context.getBean(LruProperties.class);

            assertThat(properties.redis().secret().name(BYTES))
                    .isEqualTo(Secret.parse(SECRET).name(BYTES));
            assertThat(properties.toString()).doesNotContain(SECRET);
        });
    }

    @ParameterizedTest
    @CsvSource({"hunter22, needs at least 32", "hunter22!, is not Base64", "hunter22${UNDEFINED}, placeholder"})
    void aBadSecretStopsStartUpUnseen(String text, String fault) {
        RUNNER.withPropertyValues("lru.redis.secret=" + text).run(context -> {
            assertStopped(context, "lru.redis.secret", fault, "openssl rand -base64 32");
            assertThat(context)
                    .getFailure()
                    .satisfies(failure -> assertThat(getStackTrace(failure)).doesNotContain("hunter22"));
        });
    }
}
