package dev.lru.sample.cover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Named.named;
import static org.springframework.test.web.client.match.MockRestRequestMatchers.requestTo;
import static org.springframework.test.web.client.response.MockRestResponseCreators.withException;
import static org.springframework.test.web.client.response.MockRestResponseCreators.withResourceNotFound;
import static org.springframework.test.web.client.response.MockRestResponseCreators.withServerError;
import static org.springframework.test.web.client.response.MockRestResponseCreators.withSuccess;

import dev.lru.test.AutoConfigureLru;
import dev.lru.test.TestClock;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.restclient.test.autoconfigure.RestClientTest;
import org.springframework.http.MediaType;
import org.springframework.test.web.client.MockRestServiceServer;
import org.springframework.test.web.client.ResponseCreator;
import org.springframework.web.client.RestClientException;

/** A slice with the real cache and the application's own lifetimes, on a clock that the test advances. */
@RestClientTest(value = CoverClient.class, properties = "sample.cover-url=/covers/{id}")
@AutoConfigureLru
class CoverClientTest {

    private static final byte[] FIRST = {1};
    private static final byte[] SECOND = {2};

    @Autowired
    private CoverClient client;

    @Autowired
    private MockRestServiceServer origin;

    @Autowired
    private TestClock clock;

    @AfterEach
    void everyExpectedRequestWasMade() {
        origin.verify();
    }

    @Test
    void aCoverIsKeptForTenMinutes() {
        originAnswers(png(FIRST), png(SECOND));
        assertThat(image()).isEqualTo(FIRST);

        clock.advance(Duration.ofMinutes(10).minusSeconds(1));
        assertThat(image()).isEqualTo(FIRST);

        clock.advance(Duration.ofSeconds(1));
        assertThat(image()).isEqualTo(SECOND);
    }

    @Test
    void aMissingCoverIsRememberedForThirtySeconds() {
        originAnswers(withResourceNotFound(), png(FIRST));
        assertThat(client.find(7)).isEmpty();

        clock.advance(Duration.ofSeconds(29));
        assertThat(client.find(7)).isEmpty();

        clock.advance(Duration.ofSeconds(1));
        assertThat(image()).isEqualTo(FIRST);
    }

    @Test
    void anExpiredCoverStandsInForAnHourWhileTheOriginFails() {
        originAnswers(png(FIRST), withServerError(), withServerError());
        assertThat(image()).isEqualTo(FIRST);

        clock.advance(Duration.ofMinutes(69));
        assertThat(image()).isEqualTo(FIRST);

        clock.advance(Duration.ofMinutes(2));
        assertThatExceptionOfType(RestClientException.class).isThrownBy(this::image);
    }

    @ParameterizedTest
    @MethodSource
    void aBadAnswerIsNotCached(ResponseCreator bad) {
        originAnswers(bad, png(FIRST));

        assertThatExceptionOfType(RestClientException.class).isThrownBy(this::image);
        assertThat(image()).isEqualTo(FIRST);
    }

    static Stream<Named<ResponseCreator>> aBadAnswerIsNotCached() {
        return Stream.of(
                named("a server error", withServerError()),
                named("a time-out", withException(new SocketTimeoutException())),
                named("a login page", withSuccess("<form>", MediaType.TEXT_HTML)),
                named("too many bytes", png(new byte[CoverClient.MAX_IMAGE_BYTES + 1])));
    }

    private void originAnswers(ResponseCreator... inTurn) {
        for (ResponseCreator answer : inTurn) {
            origin.expect(requestTo("/covers/7")).andRespond(answer);
        }
    }

    private static ResponseCreator png(byte[] image) {
        return withSuccess(image, MediaType.IMAGE_PNG);
    }

    private byte[] image() {
        return client.find(7).orElseThrow().image();
    }
}
