package dev.lru.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaffeineSpecReaderTest {

    private static final List<String> SIZES = List.of("0", "500", "+7", "1_000", "9999999999", "-1", "", "1e3");
    private static final List<String> TIMES =
            List.of("10m", "600s", "2H", "7d", "1_000s", "0s", "PT1M30S", "p2d", "60", "-1s", "", "999999d");
    private static final String NOISE = ",= _-+.pPsmhd09\t\n\u00e9";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            maximumWeight=100                       | lru.defaults.max-weight
            weakKeys                                | expire-after-access
            weakValues                              | lru.defaults.max-weight
            maxSize=5                               | Use maximumSize
            expireAfterWrite=60                     | has no unit
            expireAfterWrite                        | is not a duration
            expireAfterWrite=1m,expireAfterWrite=2m | twice
            maximumSize=5 expireAfterWrite=1m       | whole number
            recordStats=true expireAfterWrite=1m    | separated by commas
            initialCapacity=5;expireAfterWrite=1m   | separated by commas
            """)
    void refusesAndSaysWhatToWrite(String spec, String fix) {
        assertThatExceptionOfType(LruSettingsException.class)
                .isThrownBy(() -> read(spec))
                .withMessageContainingAll("spec", fix);
    }

    /** Whatever Caffeine accepts is read as Caffeine reads it, and anything else is read or clearly refused. */
    @Test
    void agreesWithCaffeineOnGeneratedAndDamagedSpecs() {
        Random random = new Random(5);
        int compared = 0;
        for (int i = 0; i < 10_000; i++) {
            String spec = damaged(generated(random), random);
            Optional<CacheSettings> caffeines = readByCaffeine(spec);
            try {
                CacheSettings ours = read(spec);
                if (caffeines.isPresent()) {
                    assertThat(saturated(ours)).as(spec).isEqualTo(caffeines.get());
                    compared++;
                }
            } catch (LruSettingsException refused) {
                assertThat(caffeines).as("%s: %s", spec, refused.getMessage()).isEmpty();
            }
        }
        assertThat(compared).isGreaterThan(2000);
    }

    private static String generated(Random random) {
        return Stream.of(
                        "maximumSize=" + pick(SIZES, random),
                        "expireAfterWrite = " + pick(TIMES, random),
                        " expireAfterAccess=" + pick(TIMES, random),
                        "refreshAfterWrite=" + pick(TIMES, random),
                        "initialCapacity=16",
                        "recordStats")
                .filter(option -> random.nextInt(3) == 0)
                .collect(Collectors.joining(","));
    }

    private static String damaged(String spec, Random random) {
        StringBuilder text = new StringBuilder(spec);
        while (!text.isEmpty() && random.nextInt(3) == 0) {
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(2), String.valueOf(NOISE.charAt(random.nextInt(NOISE.length()))));
        }
        return text.toString();
    }

    private static Optional<CacheSettings> readByCaffeine(String spec) {
        Policy<Object, Object> policy;
        try {
            policy = Caffeine.from(spec).build(key -> key).policy();
        } catch (RuntimeException invalid) {
            return Optional.empty();
        }
        return Optional.of(new CacheSettings(
                policy.eviction()
                        .map(eviction -> (int) Math.min(eviction.getMaximum(), Integer.MAX_VALUE))
                        .orElse(null),
                null,
                policy.expireAfterWrite()
                        .map(Policy.FixedExpiration::getExpiresAfter)
                        .orElse(null),
                policy.expireAfterAccess()
                        .map(Policy.FixedExpiration::getExpiresAfter)
                        .orElse(null),
                null,
                policy.refreshAfterWrite()
                        .map(Policy.FixedRefresh::getRefreshesAfter)
                        .orElse(null),
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null));
    }

    private static CacheSettings saturated(CacheSettings settings) {
        return new CacheSettings(
                settings.capacity(),
                settings.maxWeight(),
                saturated(settings.expireAfterWrite()),
                saturated(settings.expireAfterAccess()),
                settings.expireNullsAfter(),
                saturated(settings.refreshAfterWrite()),
                settings.staleIfError(),
                null,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    private static Duration saturated(Duration duration) {
        Duration longest = Duration.ofNanos(Long.MAX_VALUE);
        return duration == null || duration.compareTo(longest) < 0 ? duration : longest;
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static CacheSettings read(String spec) {
        return SettingsBinder.bind(CaffeineSpecReader.read(spec, "spec"));
    }
}
