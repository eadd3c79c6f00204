package dev.lru.actuate;

import static dev.lru.actuate.Json.assertAnswer;
import static dev.lru.actuate.Json.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.actuate.MonitoredApplication.Shelves;
import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheCustomizer;
import dev.lru.cache.LruCacheManager;
import dev.lru.contract.Replay;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.context.annotation.Bean;
import org.springframework.data.domain.PageRequest;

/** The endpoint with keys shown and writes allowed. A subclass runs it on each web stack. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LruEndpointWebTest {

    private final MonitoredApplication application;
    private final LruCacheManager caches;

    LruEndpointWebTest(WebApplicationType type) {
        application = new MonitoredApplication(
                type,
                List.of(Settings.class, Shelves.class),
                "management.endpoint.lru.access=unrestricted",
                "management.endpoint.lru.show-keys=always");
        caches = application.bean(LruCacheManager.class);
    }

    @AfterAll
    void stop() {
        application.close();
    }

    @BeforeEach
    void emptyTheBooks() {
        LruCache books = caches.getCache("books");
        books.clear();
        books.getNativeCache().resize(2);
        books.getNativeCache().resetStats();
    }

    @Test
    void countsAreExactAndLookingChangesNothing() {
        application.request(1, 2, 1, 3, 2);

        for (int look = 0; look < 2; look++) {
            HttpResponse<String> books = application.get("lru/books?key=3");
            assertAnswer(books).isLenientlyEqualTo("""
                    {"name": "books", "cacheManager": "cacheManager", "capacity": 2, "size": 2,
                     "hits": 1, "misses": 4, "puts": 4, "evictions": 2, "hitRate": 0.2, "curve": [],
                     "advice": {"verdict": "too-little-traffic"}, "key": {"present": true, "rank": 0}}""");
            assertThat(Json.<List<String>>read(books, "oldestFirst")).containsExactly("3", "2");
            assertThat(books.body()).doesNotContain("secret value");
        }
    }

    @Test
    void theOverviewHasEveryCacheAndSection() {
        application.request(1, 1);

        HttpResponse<String> overview = application.get("lru");

        assertAnswer(overview).isLenientlyEqualTo("{\"link\": {\"state\": \"up\"}}");
        assertThat(Json.<List<Double>>read(overview, "caches[?(@.name == 'books')].hitRate"))
                .containsExactly(0.5);
        assertThat(Json.<List<String>>read(overview, "caches[*].name"))
                .containsExactlyInAnyOrderElementsOf(caches.getCacheNames());
    }

    @Test
    void theCurveAndItsAdviceAppearWithTraffic() {
        application.request(LongStream.range(0, 400).map(i -> 100 + i % 4).toArray());

        assertAnswer(application.get("lru/books")).isLenientlyEqualTo("""
                {"curve": [{"capacity": 1, "hitRate": 0}, {"capacity": 2, "hitRate": 0}, {"capacity": 4, "hitRate": 0.99},
                           {"capacity": 8, "hitRate": 0.99}, {"capacity": 16, "hitRate": 0.99}],
                 "advice": {"verdict": "grow", "capacity": 4, "hitRate": 0.99},
                 "missCauses": {"firstTime": 4, "capacity": 396, "expired": 0, "invalidated": 0}}""");
    }

    @Test
    void anUnknownCacheIsNotFoundAndNotMade() {
        for (HttpResponse<String> response : List.of(
                application.get("lru/typo"),
                application.post("lru/typo", "{\"capacity\": 1}"),
                application.delete("lru/typo"),
                application.get("lru/typo/recording"))) {
            assertAnswer(response, 404).extractingPath("error").isEqualTo("There is no cache named 'typo'");
        }
        assertThat(caches.getCacheNames()).doesNotContain("typo");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.b:c", "report.json", "two words", "bücher"})
    void reachesACacheOfAnyName(String name) {
        caches.getCache(name);

        assertAnswer(application.get("lru/" + encode(name)))
                .extractingPath("name")
                .isEqualTo(name);
    }

    static Stream<Object> keys() {
        return Stream.of(
                "a",
                "<b>&\"é\" + 1</b>",
                "",
                7,
                -7L,
                Long.MIN_VALUE,
                new UUID(1, 2),
                new SimpleKey("a", 1),
                PageRequest.of(3, 20));
    }

    @ParameterizedTest
    @MethodSource("keys")
    void aKeyIsExplainedAndEvictedByTheTextThatTheListingShows(Object key) {
        caches.getCache("books").put(key, "value");
        caches.getCache("books").put("other", "value");
        String query = "lru/books?key=" + encode(read(application.get("lru/books"), "oldestFirst[0]"));

        assertAnswer(application.get(query)).isLenientlyEqualTo("{\"key\": {\"present\": true, \"rank\": 0}}");
        assertAnswer(application.delete(query)).isLenientlyEqualTo("{\"size\": 1, \"evictions\": 0}");
        assertAnswer(application.get(query))
                .isLenientlyEqualTo("{\"key\": {\"present\": false, \"cause\": \"explicit\"}}");
    }

    @Test
    void explainsEachWayOfLeaving() {
        LruCache images = caches.getCache("images");
        images.put("cleared", 10L);
        images.clear();
        images.put("expired", 10L);
        application.bean(AtomicLong.class).addAndGet(Duration.ofMinutes(2).toNanos());
        images.put("weight", 60L);
        images.put("kept", 70L);
        images.put("oversized", 101L);
        application.bean(AtomicLong.class).addAndGet(Duration.ofSeconds(20).toNanos());

        for (String cause : List.of("cleared", "expired", "weight", "oversized", "unknown")) {
            assertAnswer(application.get("lru/images?key=" + cause))
                    .extractingPath("key.cause")
                    .isEqualTo(cause);
        }
        HttpResponse<String> kept = application.get("lru/images?key=kept");
        assertAnswer(kept).doesNotHavePath("capacity").isLenientlyEqualTo("""
                {"maxWeight": 100, "weight": 70, "refusals": 1,
                 "key": {"present": true, "weight": 70, "ageMillis": 20000, "millisLeft": 40000}}""");
        HttpResponse<String> gone = application.get("lru/images?key=weight");
        assertAnswer(gone).extractingPath("key.millisAgo").isEqualTo(20_000);
        assertThat(Instant.parse(read(gone, "key.at"))).isBefore(Instant.now().minusSeconds(19));
    }

    @Test
    void evictsByTagAndExplainsTagsAndDependencies() {
        Shelves shelves = application.bean(Shelves.class);
        shelves.find(1, "ann & bo");
        shelves.find(2, "cy");
        shelves.find(3, "cy");

        assertAnswer(application.delete("lru?tag=" + encode("owner:ann & bo"))).hasPath("caches");
        application.delete("lru/books?key=2");

        assertAnswer(application.get("lru/shelves?key=1"))
                .isLenientlyEqualTo("{\"oldestFirst\": [\"3\"], \"key\": {\"cause\": \"tag\"}}");
        assertAnswer(application.get("lru/shelves?key=2"))
                .extractingPath("key.cause")
                .isEqualTo("dependency");
    }

    @ParameterizedTest
    @CsvSource({
        "lru?tag=owner:cy,2",
        "lru?tag=onwer:cy,0",
        "lru/shelves?key=1,1",
        "lru/shelves?key=9,0",
        "lru/shelves,3",
        "lru/books?key=2,2"
    })
    void anEvictSaysHowManyEntriesWent(String path, int removed) {
        Shelves shelves = application.bean(Shelves.class);
        shelves.find(1, "ann");
        shelves.find(2, "cy");
        shelves.find(3, "cy");

        assertAnswer(application.delete(path)).extractingPath("removed").isEqualTo(removed);
    }

    @ParameterizedTest
    @CsvSource({
        "lru,400,Give the tag",
        "lru?tag=,400,Give the tag",
        "lru/books?tag=a,400,A tag is evicted from every cache",
        "lru?tag=a&cacheManager=typo,404,There is no cache manager named 'typo'"
    })
    void aBadEvictByTagNamesItsCauseAndEvictsNothing(String path, int status, String cause) {
        application.request(1);

        assertAnswer(application.delete(path), status)
                .extractingPath("error")
                .asString()
                .startsWith(cause);
        assertThat(listing("")).containsExactly("1");
    }

    @Test
    void aKeyThatCameBackStillTellsWhyItHadLeft() {
        application.request(1, 2, 3, 1);

        assertAnswer(application.get("lru/books?key=1"))
                .isLenientlyEqualTo("{\"key\": {\"present\": true, \"lastRemoval\": {\"cause\": \"capacity\"}}}");
    }

    @Test
    void theListingIsPaged() {
        application.post("lru/books", "{\"capacity\": 500}");
        application.request(LongStream.range(0, 150).toArray());

        assertThat(listing("")).hasSize(100).startsWith("0");
        assertThat(listing("?offset=147&limit=2")).containsExactly("147", "148");
        assertThat(listing("?offset=2147483647")).isEmpty();
    }

    @Test
    void shrinkingKeepsTheNewest() {
        application.request(1, 2, 1);

        assertAnswer(application.post("lru/books", "{\"capacity\": 1}")).isLenientlyEqualTo("{\"capacity\": 1}");
        assertThat(listing("")).containsExactly("1");
    }

    @Test
    void theWeightBoundTakesASize() {
        caches.getCache("images of another size");

        assertAnswer(application.post("lru/" + encode("images of another size"), "{\"maxWeight\": \"2 mb\"}"))
                .isLenientlyEqualTo("{\"maxWeight\": 2097152}");
    }

    @Test
    void resetsTheCountsAndClears() {
        application.request(1, 1);

        assertAnswer(application.post("lru/books", "{\"resetCounts\": true}"))
                .isLenientlyEqualTo("{\"hits\": 0, \"misses\": 0, \"hitRate\": 0, \"size\": 1}");
        assertAnswer(application.delete("lru/books")).isLenientlyEqualTo("{\"size\": 0}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"capacity": -1}                      | capacity must be a whole number from 0 to 2147483647, but was '-1'
            {"capacity": 1.5}                     | capacity must be a whole number
            {"capacity": 3000000000}              | capacity must be a whole number
            {"capacty": 1}                        | Give capacity, maxWeight, resetCounts or record
            {"capacity": 1, "maxWeight": "lots"}  | maxWeight must be a whole number of bytes, or a size such as 16MB
            {"capacity": 1, "maxWeight": "1MB"}   | Start it with a max-weight setting
            {"capacity": 1, "resetCounts": "yes"} | resetCounts must be true or false
            {"capacity": 1, "record": 1000001}    | record must be a whole number from 0 to 1000000
            """)
    void aBadChangeNamesItsCauseAndChangesNothing(String json, String cause) {
        assertAnswer(application.post("lru/books", json), 400)
                .extractingPath("error")
                .asString()
                .contains(cause);
        assertThat(caches.getCache("books").getNativeCache().capacity()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"offset=-1,offset must", "limit=10001,limit must be a whole number from 0 to 10000"})
    void aBadPageNamesItsCause(String query, String cause) {
        assertAnswer(application.get("lru/books?" + query), 400)
                .extractingPath("error")
                .asString()
                .startsWith(cause);
    }

    @Test
    void aRecordingReplaysAtAnyCapacity(@TempDir Path folder) throws IOException {
        application.post("lru/books", "{\"record\": 1000}");
        application.request(9001, 9002, 9001, 9003, 9002);
        application.post("lru/books", "{\"record\": 0}");
        application.request(9002);

        HttpResponse<String> download = application.get("lru/books/recording");
        Path file = Files.writeString(folder.resolve("books.ops"), download.body());

        assertThat(download.headers().firstValue("Content-Type")).contains("text/plain;charset=UTF-8");
        assertThat(download.body()).doesNotContain("900");
        assertThat(Replay.atCapacity(file, 2).hitRate()).isEqualTo(0.2);
        assertThat(Replay.atCapacity(file, 3).hitRate()).isEqualTo(0.4);
        assertAnswer(application.get("lru/books"))
                .isLenientlyEqualTo("{\"recording\": {\"operations\": 9, \"limit\": 1000, \"running\": false}}");
    }

    @Test
    void thereIsNothingToDownloadBeforeARecording() {
        caches.getCache("quiet");

        assertAnswer(application.get("lru/quiet/recording"), 404)
                .extractingPath("error")
                .isEqualTo("Cache 'quiet' has no recording. Start one with record");
    }

    @Test
    void bootsOwnCachesEndpointListsAndClears() {
        application.request(1);

        assertAnswer(application.get("caches")).hasPath("cacheManagers.cacheManager.caches.books");
        assertThat(application.delete("caches/books").statusCode()).isEqualTo(204);
        assertThat(listing("")).isEmpty();
    }

    private List<String> listing(String query) {
        return read(application.get("lru/books" + query), "oldestFirst");
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    static class Settings {

        @Bean
        AtomicLong nanos() {
            return new AtomicLong();
        }

        @Bean
        LruCacheCustomizer imagesWeighTheirValue(AtomicLong nanos) {
            return (name, builder) -> {
                if (name.startsWith("images")) {
                    builder.maxWeight(100)
                            .weigher((key, value) -> (Long) value)
                            .expireAfterWrite(Duration.ofMinutes(1))
                            .clock(nanos::get);
                }
            };
        }

        @Bean
        LruEndpointSection link() {
            return new LruEndpointSection() {
                @Override
                public String name() {
                    return "link";
                }

                @Override
                public Map<String, Object> describe() {
                    return Map.of("state", "up");
                }
            };
        }
    }
}
