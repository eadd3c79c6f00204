package dev.lru.sample.book;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.mockito.BDDMockito.given;
import static org.mockito.BDDMockito.then;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.assertj.MockMvcTester;

/** An ordinary slice test. The starter asks nothing of it. */
@WebMvcTest(BookController.class)
class BookControllerTest {

    @Autowired
    private MockMvcTester mvc;

    @MockitoBean
    private Catalogue catalogue;

    @MockitoBean
    private PageReader reader;

    @MockitoBean
    private Prefetcher prefetcher;

    @Test
    void servesTheFirstPageByDefaultAndAsksForAPrefetch() {
        BookPage first = new BookPage(0, 3, List.of(new Book(1, "Tides", "Science", 1981)));
        given(catalogue.pageCount()).willReturn(3);
        given(reader.read(0)).willReturn(new PageReader.Reading(first, PageReader.Outcome.HIT));

        assertThat(mvc.get().uri("/api/books")).bodyJson().isStrictlyEqualTo("""
                {"page": 0, "pageCount": 3,
                 "books": [{"id": 1, "title": "Tides", "subject": "Science", "published": 1981}]}""");
        then(prefetcher).should().prefetchAfter(first);
    }

    @ParameterizedTest
    @MethodSource
    void refusesABadTitle(String body, String reason) {
        assertThat(mvc.patch()
                        .uri("/api/books/1")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content(body))
                .hasStatus(HttpStatus.BAD_REQUEST)
                .bodyText()
                .contains(reason);
        then(catalogue).shouldHaveNoInteractions();
    }

    static Stream<Arguments> refusesABadTitle() {
        String invisible = "A title needs a visible character.";
        return Stream.of(
                arguments("{}", invisible),
                arguments(titled("  "), invisible),
                arguments(titled("\\u00a0\\u202f\\u200b\\ufeff\\u0000"), invisible),
                arguments(titled("\\u3164\\u2800"), invisible),
                arguments(titled("x".repeat(101)), "A title may have 100 characters, and this one has 101."));
    }

    private static String titled(String title) {
        return "{\"title\": \"" + title + "\"}";
    }
}
