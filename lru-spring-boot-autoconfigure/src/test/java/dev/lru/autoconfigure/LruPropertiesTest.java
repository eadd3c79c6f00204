package dev.lru.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.PropertySourceLoader;
import org.springframework.boot.env.SpringApplicationJsonEnvironmentPostProcessor;
import org.springframework.boot.env.SystemEnvironmentPropertySourceEnvironmentPostProcessor;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.mock.env.MockEnvironment;
import org.springframework.util.unit.DataSize;

/** Reads real files and variables. Sources are added in order of precedence. */
class LruPropertiesTest {

    private final MockEnvironment environment = new MockEnvironment();

    @Test
    void eachSettingFallsBackSeparately() throws IOException {
        properties("""
                lru.defaults.capacity=7
                lru.defaults.expire-after-write=5m
                lru.defaults.expire-after-access=2m
                lru.caches.books.max-weight=16mb
                lru.caches.books.expire-after-access=none
                lru.caches.books.expireNullsAfter=PT30S
                lru.caches.books.refresh_after_write=1m
                lru.caches.books.stale-if-error=1h
                lru.caches.books.transactional=false
                lru.caches.books.max-load-wait=0s
                lru.caches.books.keep-recent=10%
                lru.caches.books.verify=1%
                lru.caches.books.auto-evict=true
                lru.caches.books.shared=false
                lru.caches.books.copy=true
                """);

        assertThat(settings("books"))
                .isEqualTo(new CacheSettings(
                        7,
                        DataSize.ofMegabytes(16),
                        Duration.ofMinutes(5),
                        null,
                        Duration.ofSeconds(30),
                        Duration.ofMinutes(1),
                        Duration.ofHours(1),
                        false,
                        Duration.ZERO,
                        new ShareOrAmount(0.1, null),
                        new Percentage(0.01),
                        true,
                        false,
                        true));
        assertThat(settings("other"))
                .isEqualTo(new CacheSettings(
                        7,
                        null,
                        Duration.ofMinutes(5),
                        Duration.ofMinutes(2),
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            userById   | lru.caches.userById.capacity=3
            userById   | lru.caches.user-by-id.capacity=3
            a.b:c      | lru.caches[a.b\\:c].capacity=3
            a.b:c      | lru.caches.[a.b\\:c].capacity=3
            a.b:c      | lru.caches.a.b\\:c.capacity=3
            capacity   | lru.caches.capacity.capacity=3
            a.capacity | lru.caches.a.capacity.capacity=3
            com.example.Book.authors | lru.caches[com.example.Book.authors].capacity=3
            com.example.Book$Page    | lru.caches[com.example.Book$Page].capacity=3
            com.example.Book##NaturalId | lru.caches[com.example.Book##NaturalId].capacity=3
            404        | lru.caches.404.capacity=3
            x          | '\uFEFFlru.defaults.capacity=3'
            x          | 'lru.defaults.capacity = 3 \t'
            x          | lru.defaults.capacity=${SIZE:3}
            """)
    void reachesTheCacheFromProperties(String cache, String line) throws IOException {
        properties(line + "\r\n");

        assertThat(settings(cache).capacity()).isEqualTo(3);
        assertThat(read().caches().values()).allMatch(bound -> bound.capacity() == 3);
    }

    @Test
    void reachesTheCacheFromYaml() throws IOException {
        load(new YamlPropertySourceLoader(), """
                lru:
                  defaults:
                  caches:
                    unset:
                    userById: { capacity: 1 }
                    "[a.b:c]": { capacity: 2 }
                    "d.e:f": { capacity: 3 }
                    书: { capacity: 4 }
                    404: { capacity: 5 }
                """);

        assertThat(List.of("userById", "a.b:c", "d.e:f", "书", "404", "人"))
                .map(name -> settings(name).capacity())
                .containsExactly(1, 2, 3, 4, 5, null);
    }

    @ParameterizedTest
    @CsvSource({
        "userById, LRU_CACHES_USERBYID_MAXWEIGHT",
        "userById, LRU_CACHES_USER_BY_ID_MAX_WEIGHT",
        "a.b:c, LRU_CACHES_A_B_C_MAX_WEIGHT",
        "a.b:c, LRU_CACHES_ABC_MAXWEIGHT",
        "top-10, LRU_CACHES_TOP_10_MAX_WEIGHT",
        "books, lru.caches.books.max-weight"
    })
    void aVariableOverridesTheFile(String cache, String variable) throws IOException {
        variables(Map.of(variable, "2kb"));
        String name = "lru.caches[" + cache.replace(":", "\\:") + "]";
        properties(name + ".max-weight=${UNDEFINED}\n" + name + ".capacity=5");

        assertThat(settings(cache).maxWeight()).isEqualTo(DataSize.ofKilobytes(2));
        assertThat(settings(cache).capacity()).isEqualTo(5);
        assertThat(written().unusedCacheNames(List.of(cache))).isEmpty();
    }

    @Test
    void variablesCarryTheApplicationsPrefix() {
        variables(Map.of("SHOP_LRU_DEFAULTS_CAPACITY", "3", "LRU_DEFAULTS_OF_ANOTHER_APPLICATION", "4"));
        SpringApplication application = new SpringApplication();
        application.setEnvironmentPrefix("shop");
        new SystemEnvironmentPropertySourceEnvironmentPostProcessor().postProcessEnvironment(environment, application);

        assertThat(settings("any").capacity()).isEqualTo(3);
    }

    @Test
    void keepsSimilarNamesApart() throws IOException {
        properties("""
                lru.caches.users.capacity=1
                lru.caches.Users.max-weight=2MB
                lru.caches[a.b].capacity=3
                """);

        assertThat(List.of("users", "Users", "a.b", "ab"))
                .map(name -> settings(name).capacity())
                .containsExactly(1, null, 3, null);
        assertThat(settings("users").maxWeight()).isNull();
        assertThat(written().unusedCacheNames(List.of("users", "ab"))).containsExactly("Users", "a.b");
    }

    @Test
    void anExactNameOutranksAPatternAndALongerPatternAShorter() throws IOException {
        load(new YamlPropertySourceLoader(), """
                lru:
                  defaults: { capacity: 1, expire-after-write: 1m }
                  caches:
                    "[*:7]": { capacity: 2, expire-after-write: none }
                    "[menus*]": { capacity: 3 }
                    "[menus:1*1]": { capacity: 4 }
                    a.b*: { capacity: 5 }
                """);
        map(Map.of(
                "lru.caches[menus:121].capacity",
                6,
                "lru.caches.menus.max-weight",
                "1MB",
                "lru.caches[menus*].capacity",
                9));

        assertThat(List.of("Menus:1", "users:7", "menus", "menus:7", "menus:131", "a.b.c", "a-b", "menus:121"))
                .map(name -> settings(name).capacity())
                .containsExactly(1, 2, 3, 3, 4, 5, 1, 6);
        assertThat(settings("menus:7").expireAfterWrite()).isNull();
        assertThat(settings("menus:8").expireAfterWrite()).isEqualTo(Duration.ofMinutes(1));
        assertThat(read().caches().get("menus*").capacity()).isEqualTo(3);
        assertThat(read().caches().get("menus*").maxWeight()).isNull();
        assertThat(written().unusedCacheNames(List.of("menus", "menus:121"))).containsExactlyInAnyOrder("*:7", "a.b*");
    }

    @Test
    void readsNestedSourcesAndThoseThatCannotBeListed() {
        CompositePropertySource composite = new CompositePropertySource("config server");
        composite.addPropertySource(
                new MapPropertySource("typed", Map.of("lru.caches.a.max-weight", DataSize.ofBytes(9))));
        composite.addPropertySource(new PropertySource<>("directory") {
            @Override
            public Object getProperty(String name) {
                return name.equals("lru.defaults.capacity") ? 4 : null;
            }
        });
        environment.getPropertySources().addLast(composite);

        assertThat(settings("a"))
                .isEqualTo(new CacheSettings(
                        4,
                        DataSize.ofBytes(9),
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null));
    }

    @Test
    void aRegionsSettingsDoNotReachTheRegionsOfItsCollections() throws IOException {
        properties("lru.caches[com.example.Book].capacity=1\nlru.caches[com.example.Book.authors].max-weight=2MB");

        assertThat(read().caches()).containsOnlyKeys("com.example.Book", "com.example.Book.authors");
        assertThat(settings("com.example.Book.authors").capacity()).isNull();
        assertThat(settings("com.example.Book").maxWeight()).isNull();
    }

    @Test
    void aNameIgnoresEmojiButNoLetterOfAnyScript() {
        map(Map.of("lru.caches.books.capacity", 1, "lru.caches.𠮷.capacity", 2, "lru.caches.🍎.capacity", 3));

        assertThat(SettingName.uniform("📚 My-Books 𝄞𠮷2")).isEqualTo("mybooks𠮷2");
        assertThat(List.of("📚books", "𠮷", "𠮸", "🍎", "🍐"))
                .map(name -> settings(name).capacity())
                .containsExactly(1, 2, null, 3, null);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a]b", "a[b", "[a]", "a..b", "-", "a b", "a\nb", "_a", "a_b", "0"})
    void anyNameCanStandInBrackets(String cache) {
        map(Map.of("lru.caches[" + cache + "].capacity", 3));

        assertThat(settings(cache).capacity()).isEqualTo(3);
        assertThat(read().defaults().capacity()).isNull();
    }

    @Test
    void anEmptyValueLeavesTheNextSourceInForce() throws IOException {
        variables(Map.of("LRU_DEFAULTS_CAPACITY", "", "LRU_REDIS_CHANNEL", "${UNDEFINED:}"));
        properties("lru.defaults.capacity=3\nlru.redis.channel=shop");

        assertThat(read().defaults().capacity()).isEqualTo(3);
        assertThat(read().redis().channel()).isEqualTo("shop");
    }

    @Test
    void acceptsEmptyHeadingsInJson() {
        environment.setProperty("spring.application.json", """
                {"lru": {"caches": {"a": {}, "b": {"capacity": 3}}, "defaults": {}, "audit": {"ignore": []}}}""");
        new SpringApplicationJsonEnvironmentPostProcessor().postProcessEnvironment(environment, null);

        assertThat(read().caches()).containsOnlyKeys("b");
        assertThat(read().audit().ignore()).isEmpty();
    }

    @Test
    void aListComesWholeFromTheFirstSourceThatHasIt() throws IOException {
        load(new YamlPropertySourceLoader(), "lru.audit.ignore: ['a(int,long)', b, c]");
        assertThat(read().audit().ignore()).containsExactly("a(int,long)", "b", "c");

        environment.setProperty("lru.audit.ignore", "d, e");
        assertThat(read().audit().ignore()).containsExactly("d", "e");

        environment
                .getPropertySources()
                .addFirst(new SystemEnvironmentPropertySource("systemEnvironment", Map.of("LRU_AUDIT_IGNORE_0", "f")));
        assertThat(read().audit().ignore()).containsExactly("f");
    }

    @ParameterizedTest
    @CsvSource({"30%, 0.3,", "12.5 %, 0.125,", "100%, 1,", "2kb, , 2048", "4GB, , 4294967296"})
    void readsMemoryAsAShareOrAsBytes(String text, Double share, Long bytes) {
        map(Map.of("lru.memory", text, "lru.defaults.keep-recent", 500));

        assertThat(read().memory()).isEqualTo(new ShareOrAmount(share, bytes));
        assertThat(settings("any").keepRecent()).isEqualTo(new ShareOrAmount(null, 500L));
    }

    @Test
    void hibernateIsNeitherOnNorOffUntilItIsSet() {
        assertThat(read().hibernate().enabled()).isNull();

        variables(Map.of("LRU_HIBERNATE_ENABLED", "off"));
        assertThat(read().hibernate().enabled()).isFalse();
    }

    @Test
    void readsRedisSettings() throws IOException {
        assertThat(read().redis())
                .extracting("enabled", "maxStaleness", "channel")
                .containsExactly(false, Duration.ofSeconds(5), null);

        variables(Map.of("LRU_REDIS_MAX_STALENESS", "2 s"));
        properties("lru.redis.enabled=true\nlru.redis.channel=shop");

        assertThat(read().redis())
                .extracting("enabled", "maxStaleness", "channel")
                .containsExactly(true, Duration.ofSeconds(2), "shop");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lru.defaults.capacty        | lru.defaults.capacity?
            lru.default.capacity        | lru.defaults.capacity?
            lru.capacity                | lru.defaults.capacity?
            lru.defaults.maximum-size   | lru.defaults.capacity?
            lru.cache.books.capacity    | lru.caches.books.capacity?
            lru.books.capacity          | lru.caches.books.capacity?
            lru.caches.books.ttl        | lru.caches.books.expire-after-write?
            lru.caches[a.b].max-wieght  | lru.caches[a.b].max-weight?
            lru.enable                  | lru.enabled?
            lru.redis.max-stalenes      | lru.redis.max-staleness?
            lru.caches.books            | lru.caches.<name>
            lru.redis.password          | redis.channel
            """)
    void stopsAtAMisspeltProperty(String name, String fix) throws IOException {
        properties(name + "=hunter2");

        assertStopped(name + " (", "is not a setting", fix);
        assertThatExceptionOfType(LruSettingsException.class)
                .isThrownBy(this::read)
                .withMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lru.caches[a.b:c].capacity=3", "lru.caches.a:b.capacity = 3"})
    void explainsAnUnescapedColon(String line) throws IOException {
        properties(line);

        assertStopped("backslash");
    }

    @ParameterizedTest
    @CsvSource({
        "LRU_DEFAULTS_CAPACTY, LRU_DEFAULTS_CAPACITY",
        "LRU_DEFAULT_CAPACITY, LRU_DEFAULTS_CAPACITY",
        "LRU_CACHE_BOOKS_CAPACITY, LRU_CACHES_BOOKS_CAPACITY",
        "LRU_CACHES_BOOKS_MAX_SIZE, LRU_CACHES_BOOKS_CAPACITY",
        "LRU_CACHES_BOOKS_EXPIRE_AFTER_WRIT, LRU_CACHES_BOOKS_EXPIRE_AFTER_WRITE",
        "LRU_REDIS_ENABLE, LRU_REDIS_ENABLED"
    })
    void stopsAtAMisspeltVariable(String name, String meant) {
        variables(Map.of(name, "1"));

        assertStopped(name + " (environment variable)", "Did you mean " + meant + "?");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "LRU",
                "LRU_SIZE",
                "LRU_CAPACITY",
                "LRU_CACHE_CAPACITY",
                "LRU_CACHE_ENABLED",
                "LRU_CACHE_MAX_SIZE",
                "LRU_CACHE_MAX_CAPACITY",
                "LRU_REDIS_SERVICE_HOST",
                "LRU_REDIS_PORT_6379_TCP"
            })
    void ignoresOtherSoftwaresVariable(String name) {
        variables(Map.of(name, "1"));

        assertThat(settings("cache").capacity()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lru.defaults.capacity=-1                   | is negative
            lru.caches[a*].capacity=many               | plain digits
            lru.caches.a.capacity=16MB                 | use max-weight
            lru.caches.a.capacity=10,000               | plain digits
            lru.caches.a.capacity=99999999999          | up to 2147483647
            lru.caches.a.capacity=${UNDEFINED}         | placeholder
            lru.defaults.max-weight=1.5GB              | whole number
            lru.defaults.max-weight=99999999999TB      | is not a size
            lru.defaults.max-weight=-1MB               | is negative
            lru.defaults.expire-after-write=60         | 60s
            lru.caches.a.expire-after-access=60        | has no unit
            lru.caches.a.expire-nulls-after=60         | has no unit
            lru.caches.a.refresh-after-write=60        | has no unit
            lru.caches.a.stale-if-error=60             | has no unit
            lru.redis.max-staleness=5                  | has no unit
            lru.redis.max-staleness=0s                 | is zero
            lru.defaults.expire-after-write=-5m        | is negative
            lru.defaults.expire-after-write=5min       | is not a duration
            lru.defaults.expire-after-write=5m # five  | is not a duration
            lru.caches.a.transactional=maybe           | true or false
            lru.caches.a.max-load-wait=2               | has no unit
            lru.caches.a.keep-recent=0.1               | such as 10%
            lru.caches.a.keep-recent=-5                | is negative
            lru.caches.a.keep-recent=101%              | 0% to 100%
            lru.defaults.verify=1                      | 1% is one in a hundred
            lru.defaults.verify=0.01                   | has no percent sign
            lru.defaults.verify=true                   | 0% to 100%
            lru.defaults.verify=0,5%                   | a point
            lru.caches.a.verify=100.5%                 | 0% to 100%
            lru.caches.a.auto-evict=tables             | true or false
            lru.redis.timeout=100                      | has no unit
            lru.redis.timeout=0ms                      | such as 100ms
            lru.memory=12,5%                           | a point
            lru.memory=-5%                             | 0% to 100%
            lru.memory=0.3                             | such as 30%
            lru.hibernate.enabled=auto                 | true or false
            lru.redis.enabled=ture                     | true or false
            """)
    void stopsAtABadValueAndSaysWhereItIs(String line, String words) throws IOException {
        properties("\n" + line);

        assertStopped(line, words, " - 2:");
    }

    private void assertStopped(String... words) {
        assertThatExceptionOfType(LruSettingsException.class)
                .isThrownBy(this::read)
                .withMessageContainingAll(words);
    }

    private CacheSettings settings(String cache) {
        return SettingsBinder.bind(written().of(cache, Map.of()));
    }

    private LruProperties read() {
        return SettingsBinder.bind(written(), BindHandler.DEFAULT);
    }

    private WrittenSettings written() {
        ConfigurationPropertySources.attach(environment);
        return new WrittenSettings(environment);
    }

    private void map(Map<String, Object> values) {
        environment.getPropertySources().addLast(new MapPropertySource("map", values));
    }

    private void variables(Map<String, Object> variables) {
        environment.getPropertySources().addLast(new SystemEnvironmentPropertySource("systemEnvironment", variables));
    }

    private void properties(String text) throws IOException {
        load(new PropertiesPropertySourceLoader(), text);
    }

    private void load(PropertySourceLoader loader, String text) throws IOException {
        ByteArrayResource file = new ByteArrayResource(text.getBytes(UTF_8)) {
            @Override
            public String getFilename() {
                return "application";
            }
        };
        loader.load("file", file).forEach(environment.getPropertySources()::addLast);
    }
}
