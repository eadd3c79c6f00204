package dev.lru.sample.book;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.sample.RunningSample;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.client.RestTestClient;

@MockitoBean(types = Twin.class)
class PagingTest extends RunningSample {

    private PageQueries queries;

    @BeforeEach
    void countQueries(@Autowired JdbcClient jdbc) {
        queries = new PageQueries(jdbc);
    }

    @Test
    void aReaderIsServedWhatTheBackgroundThreadLoaded() {
        open(0);
        assertThat(queries.count()).as("page 0, and the prefetch of page 1").isEqualTo(2);
        Object prefetched = pages.peek(1);

        BookPage second = open(1);

        assertThat(queries.count()).as("only the prefetch of page 2 is new").isEqualTo(3);
        assertThat(second).isEqualTo(prefetched);
        assertThat(pages.peek(1)).isSameAs(prefetched);
        assertThat(second.books()).extracting(Book::id).startsWith(11L).endsWith(20L);
    }

    @Test
    void goingBackHitsAsFarAsTheCapacityReaches() {
        IntStream.rangeClosed(0, 20).forEach(this::open);
        assertThat(pages.oldestFirst()).containsExactly(14, 15, 16, 17, 18, 19, 20, 21);
        assertThat(queries.count()).isEqualTo(22);

        IntStream.of(19, 18, 17, 16, 15, 14).forEach(this::open);
        assertThat(queries.count()).isEqualTo(22);

        open(13);
        assertThat(queries.count()).isEqualTo(23);
    }

    @Test
    void askingTwiceShowsHitsAtTheEndpoint() {
        open(0);
        open(0);

        get("/actuator/lru/pages").expectBody().json("""
                {"capacity": 8, "size": 2, "hits": 2, "misses": 2, "puts": 2, "hitRate": 0.5}""");
    }

    @Test
    void anEditEvictsItsOwnPageAndNoOther() {
        open(30);
        open(31);

        rename(320, "  Tides, Revised ").expectStatus().isNoContent();

        assertThat(pages.oldestFirst()).containsExactly(30, 32);
        assertThat(open(31).books()).last().extracting(Book::title).isEqualTo("Tides, Revised");
    }

    @Test
    void anEditOfAnUnknownBookEvictsNothing() {
        open(0);

        rename(0, "Nothing").expectStatus().isNotFound();
        rename(Long.MAX_VALUE, "Nothing").expectStatus().isNotFound();

        assertThat(pages.oldestFirst()).containsExactly(0, 1);
    }

    @Test
    void nothingIsPrefetchedAfterTheLastPage() {
        assertThat(open(499).books()).last().extracting(Book::id).isEqualTo(5000L);
        assertThat(pages.oldestFirst()).containsExactly(499);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "500", "2147483647", "99999999999", "1.5", "first"})
    void aBadPageNumberGetsA400AndLeavesTheCacheAlone(String page) {
        get("/api/books?page=" + page)
                .expectStatus()
                .isBadRequest()
                .expectBody()
                .jsonPath("detail")
                .value(String.class, detail -> assertThat(detail).contains("page", page));

        assertThat(pages.stats().misses()).isZero();
    }

    private BookPage open(int page) {
        BookPage body = get("/api/books?page=" + page)
                .expectStatus()
                .isOk()
                .returnResult(BookPage.class)
                .getResponseBody();
        awaitPrefetches();
        return body;
    }

    private RestTestClient.ResponseSpec rename(long id, String title) {
        return http.patch().uri("/api/books/" + id).body(Map.of("title", title)).exchange();
    }
}
